import fc from "fast-check";
import { expect, test } from "vitest";
import { bestAssignment } from "../../../src/scoring/assignment.ts";

function bruteForce([row, ...rest]: Map<number, number>[], used: number[] = []): number {
  if (!row) return 0;
  const free = [...row].filter(([column]) => !used.includes(column));
  return Math.max(
    bruteForce(rest, used),
    ...free.map(([column, weight]) => weight + bruteForce(rest, [...used, column])),
  );
}

test("the assignment is one to one and as heavy as any other", () => {
  const row = fc
    .array(fc.tuple(fc.nat(5), fc.integer({ min: 1, max: 9 })), { maxLength: 5 })
    .map((edges) => new Map(edges));
  const property = fc.property(fc.array(row, { maxLength: 7, size: "max" }), (rows) => {
    const columns = bestAssignment(rows);
    const taken = columns.filter((column) => column !== null);
    expect(new Set(taken).size).toBe(taken.length);
    expect(rows.reduce((total, weights, at) => total + (weights.get(columns[at]) ?? 0), 0)).toBe(bruteForce(rows));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
