import { readFileSync } from "node:fs";
import { availableParallelism, totalmem } from "node:os";
import { posix } from "node:path";
import type { Heap } from "./memory.ts";

/** What a worker with the shipped model may take, with room for a long report. */
const WORKER_BYTES: Record<Heap, number> = { small: 300e6, bulk: 400e6 };

function readOrNothing(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

function withAncestors(path: string): string[] {
  return path === posix.dirname(path) ? [path] : [path, ...withAncestors(posix.dirname(path))];
}

/** The cores' worth of time that Linux's control groups allow, which Node 20 does not count. */
export function cpuQuota(read: (path: string) => string = readOrNothing): number {
  const group = /^0::(\/.*)$/m.exec(read("/proc/self/cgroup"))?.[1] ?? "/";
  const version2 = withAncestors(group).map((path) => read(posix.join("/sys/fs/cgroup", path, "cpu.max")).split(" "));
  const version1 = ["quota", "period"].map((name) => read(`/sys/fs/cgroup/cpu/cpu.cfs_${name}_us`));
  // No limit is written as `max` or -1.
  const shares = [...version2, version1].map(([quota, period]) => Number(quota) / Number(period));
  return Math.min(...shares.filter((share) => share > 0));
}

export interface Machine {
  cores: number;
  memoryBytes: number;
}

export function thisMachine(): Machine {
  return {
    cores: Math.min(availableParallelism(), Math.ceil(cpuQuota())),
    // Half of a machine that others may share, or all of a container's limit.
    memoryBytes: Math.min(totalmem() / 2, process.constrainedMemory() || Number.POSITIVE_INFINITY),
  };
}

/** One for each core, as far as memory allows. The parent, and one more worker during a swap, need room too. */
export function defaultWorkers({ cores, memoryBytes }: Machine = thisMachine(), heap: Heap = "small"): number {
  const fitting = Math.floor(memoryBytes / WORKER_BYTES[heap]) - 2;
  return Math.max(Math.min(cores, fitting), 1);
}
