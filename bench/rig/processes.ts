import { readdirSync, readFileSync } from "node:fs";

/** Linux's USER_HZ, on every architecture that Node runs on. */
const TICKS_PER_SECOND = 100;

/** Empty if the process has gone. */
function fileOf(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}

/** The fields of /proc/PID/stat from the third on. */
function statOf(pid: number): string[] {
  const stat = fileOf(pid, "stat");
  return stat.slice(stat.lastIndexOf(")") + 2).split(" ");
}

/** Those whose command line matches. */
export function childrenOf(pid: number, command = /(?:)/): number[] {
  const pids = readdirSync("/proc").map(Number).filter(Number.isInteger);
  return pids.filter((other) => Number(statOf(other)[1]) === pid && command.test(fileOf(other, "cmdline")));
}

/** Of the process and its living children. */
export function cpuSecondsOf(pid: number): number {
  const ticks = [pid, ...childrenOf(pid)].flatMap((each) => statOf(each).slice(11, 13));
  return ticks.reduce((sum, count) => sum + Number(count), 0) / TICKS_PER_SECOND;
}

export interface Megabytes {
  /** What the processes have written: heaps, stacks and buffers. A leak shows here. */
  anonymous: number;
  /** That, and the pages of programs and libraries, which they share and which the system drops as it likes. */
  resident: number;
}

/** Of the process and its children. */
export function megabytesOf(pid: number): Megabytes {
  const statuses = [pid, ...childrenOf(pid)].map((each) => fileOf(each, "status"));
  const ofEach = (field: string): number[] =>
    statuses.map((status) => (Number(new RegExp(`^${field}:\\s+(\\d+)`, "m").exec(status)?.[1] ?? 0) * 1024) / 1e6);
  const anonymous = ["RssAnon", "RssShmem", "VmSwap"].flatMap(ofEach).reduce((sum, megabytes) => sum + megabytes);
  // All run the same program, so the one with the most file pages stands for them all.
  return { anonymous, resident: anonymous + Math.max(...ofEach("RssFile")) };
}
