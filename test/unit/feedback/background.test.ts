import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { type JobOptions, startJob } from "../../../services/feedback/background.ts";

beforeEach(() => void vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] }));
afterEach(() => void vi.useRealTimers());

/** A job that takes one item in each step, and fails while `outage.on`. */
function jobOver(items: string[], options: Partial<JobOptions> = {}) {
  const [events, outage]: [string[], { on: boolean }] = [[], { on: false }];
  const job = startJob({
    async step() {
      await new Promise(setImmediate);
      if (outage.on) throw new Error("down");
      const item = items.shift();
      if (item) events.push(item);
      return item !== undefined;
    },
    retryMs: 1000,
    onFailure: (_, isFirst) => events.push(isFirst ? "first failure" : "failure"),
    onRecovery: () => events.push("recovery"),
    ...options,
  });
  return { job, events, outage };
}

async function settle() {
  for (let turn = 0; turn < 20; turn++) await new Promise(setImmediate);
}

test("a wake during a step that finds nothing is not lost, and starts no second step beside it", async () => {
  const ends: ((hasMore: boolean) => void)[] = [];
  const { job } = jobOver([], { step: () => new Promise((resolve) => ends.push(resolve)) });
  job.wake();
  job.wake();
  expect(ends).toHaveLength(1);
  ends[0](false);
  await settle();
  ends[1](false);
  await settle();
  expect(ends).toHaveLength(2);
});

test("after a failure it waits out its pause, however often it is woken, and then goes on by itself", async () => {
  const { job, events, outage } = jobOver(["a", "b"]);
  outage.on = true;
  await settle();
  job.wake();
  await settle();
  expect(events).toEqual(["first failure"]);
  for (const on of [true, false]) {
    outage.on = on;
    vi.advanceTimersByTime(1000);
    await settle();
  }
  expect(events).toEqual(["first failure", "failure", "a", "b", "recovery"]);
});

test.each([
  [false, ["a"]],
  [true, ["a", "b", "c"]],
])("with finishesAtStop %s, a stop ends after %j", async (finishesAtStop, done) => {
  const { job, events } = jobOver(["a", "b", "c"], { finishesAtStop });
  await job.stop();
  job.wake();
  await settle();
  expect(events).toEqual(done);
});

test("a job that fails as it stops leaves no timer", async () => {
  const { job, events, outage } = jobOver(["a"], { finishesAtStop: true });
  outage.on = true;
  await settle();
  await job.stop();
  expect([events, vi.getTimerCount()]).toEqual([["first failure", "failure"], 0]);
});
