/**
 * A shared machine's speed changes by a quarter within a minute. Programs that take turns this short meet the same
 * machine, and a turn is still long beside the time that a processor's cache takes to fill.
 */
const TURN_MS = 1000;

/** Works for about this long, and then rests. Gives whether its work is done. */
export type Turn = (ms: number) => Promise<boolean>;

/** Lets each work in turn, alone, until all are done. */
export async function takeTurns(turns: readonly Turn[]): Promise<void> {
  for (let left = turns; left.length > 0; ) {
    const unfinished: Turn[] = [];
    for (const turn of left) if (!(await turn(TURN_MS))) unfinished.push(turn);
    left = unfinished;
  }
}
