import { setImmediate } from "node:timers/promises";
import type { Logger } from "pino";
import { type Backlog, readBacklog } from "../../src/store/backlog.ts";
import type { Store } from "../../src/store/store.ts";
import type { Consumer } from "../../src/stream/stream.ts";

/** How soon a job hears of work that time, a command or another replica has left for it. */
const POLL_MS = 2000;

export interface JobOptions {
  /** Does some of the work, and gives whether there may be more. */
  step(): Promise<boolean>;
  /** The pause after a failure. Nothing wakes the job meanwhile. */
  retryMs: number;
  onFailure(error: unknown, isFirst: boolean): void;
  onRecovery?(): void;
  /** Whether `stop` does all that is left, or only waits for the step that is under way. */
  finishesAtStop?: boolean;
}

export interface Job extends Consumer {
  /** Says that there may be work. */
  wake(): void;
}

/** Takes steps until no work is left: now, and whenever it is woken. It never takes two at once. */
export function startJob({ step, retryMs, onFailure, onRecovery, finishesAtStop = false }: JobOptions): Job {
  let running: Promise<void> | undefined;
  let retry: NodeJS.Timeout | undefined;
  let [isWanted, isFailing, isStopped] = [false, false, false];

  async function drain(): Promise<void> {
    try {
      while (isWanted && (finishesAtStop || !isStopped)) {
        isWanted = false;
        if (!(await step())) continue;
        isWanted = true;
        // SQLite answers without a turn of the event loop, which requests would wait for.
        await setImmediate();
      }
      if (isFailing) onRecovery?.();
      isFailing = false;
    } catch (error) {
      onFailure(error, !isFailing);
      isFailing = true;
      if (!isStopped) retry = setTimeout(run, retryMs);
    }
    running = undefined;
  }

  function run(): Promise<void> {
    clearTimeout(retry);
    [retry, isWanted] = [undefined, true];
    running ??= drain();
    return running;
  }

  void run();
  return {
    wake() {
      if (!retry && !isStopped) void run();
    },
    stop() {
      isStopped = true;
      return run();
    },
  };
}

/** A job that finds in the backlog whether it has work. */
export interface Polled extends Consumer {
  notice(backlog: Backlog): void;
}

interface PollOptions {
  store: Store;
  remindAfterMs: number;
  log: Logger;
}

/** One query for all the jobs, as there is nearly always nothing to do. */
export function startPolling(jobs: readonly Polled[], { store, remindAfterMs, log }: PollOptions): Consumer {
  const poll = startJob({
    async step() {
      const backlog = await store.read((queries) => readBacklog(queries, remindAfterMs));
      for (const job of jobs) job.notice(backlog);
      return false;
    },
    retryMs: POLL_MS,
    onFailure: (err, isFirst) => isFirst && log.warn({ err }, "cannot look for waiting work, and will keep trying"),
  });
  const timer = setInterval(poll.wake, POLL_MS);
  return {
    stop() {
      clearInterval(timer);
      return poll.stop();
    },
  };
}
