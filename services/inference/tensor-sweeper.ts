import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

/** More than this outside V8's heap calls for a full collection. A worker with no dead tensors has about 3 MB. */
const MOST_EXTERNAL_BYTES = 10e6;
/** After a full collection, there is none for so many times as long as it took. */
const REST = 100;

/**
 * V8 hardly counts a tensor's bytes, so dead tensors lie in the native heap for a minute, and the holes between them
 * make it creep. This gives a function to call between reports, when no tensor is in use.
 */
export function tensorSweeper(now: () => number = () => performance.now()): () => void {
  setFlagsFromString("--expose-gc");
  const collect: NodeJS.GCFunction = runInNewContext("gc");
  let restUntil = 0;
  return () => {
    collect({ type: "minor" });
    const start = now();
    if (start < restUntil || getHeapStatistics().external_memory < MOST_EXTERNAL_BYTES) return;
    collect();
    restUntil = start + REST * (now() - start);
  };
}
