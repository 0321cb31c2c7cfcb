import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

/** Every core has a worker, so threads that help one to collect only take time from the others. */
const COLLECT_ALONE = "--single-threaded-gc";

/** Node's flags for a worker's heap. */
export const HEAP_FLAGS = {
  /** V8 keeps its young generation as large as the largest report made it, unless a flag caps it. */
  small: [COLLECT_ALONE, "--max-semi-space-size=4"],
  /**
   * For a worker that takes batches: the young generation holds all that one allocates, so little grows old. V8 would
   * also let the old generation grow by only a tenth between full collections, as it counts the model's time as spare.
   */
  bulk: [COLLECT_ALONE, "--min-semi-space-size=32", "--max-semi-space-size=32", "--heap-growing-percent=100"],
};

export type Heap = keyof typeof HEAP_FLAGS;

/**
 * For glibc's allocator in a worker. Large tensors fragment its heap, which then grows. Those over the threshold get a
 * mapping of their own, at the cost of a page fault for each page.
 */
export const ALLOCATOR_ENV = {
  MALLOC_MMAP_THRESHOLD_: String(2 << 20),
  MALLOC_TRIM_THRESHOLD_: String(16 << 20),
  MALLOC_ARENA_MAX: "1",
  // A small block in one of glibc's caches keeps the free blocks on each side of it from merging.
  GLIBC_TUNABLES: "glibc.malloc.tcache_count=0:glibc.malloc.mxfast=0",
};

/** More than this outside V8's heap calls for a full collection. A worker with no dead tensors has about 3 MB. */
const MOST_EXTERNAL_BYTES = 10e6;
/** After a full collection, there is none for so many times as long as it took. */
const PAUSE_FACTOR = 100;

/**
 * V8 hardly counts a tensor's bytes, so dead tensors lie in the native heap for a minute, and fragment it, so that it
 * grows. This gives a function to call between reports, when no tensor is in use.
 */
export function tensorSweeper(now: () => number = () => performance.now()): () => void {
  setFlagsFromString("--expose-gc");
  const collect: NodeJS.GCFunction = runInNewContext("gc");
  let pausedUntil = 0;
  return () => {
    collect({ type: "minor" });
    const start = now();
    if (start < pausedUntil || getHeapStatistics().external_memory < MOST_EXTERNAL_BYTES) return;
    collect();
    pausedUntil = start + PAUSE_FACTOR * (now() - start);
  };
}
