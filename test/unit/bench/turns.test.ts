import { expect, test } from "vitest";
import { takeTurns } from "../../../bench/speed/turns.ts";

test("each program works alone and in turn until it is done", async () => {
  const log: string[] = [];
  const needing = (name: string, turns: number) => async () => {
    log.push(name);
    await new Promise(setImmediate);
    log.push(" ");
    return log.filter((entry) => entry === name).length === turns;
  };
  await takeTurns([needing("a", 2), needing("b", 4)]);
  expect(log.join("")).toBe("a b a b b b ");
});
