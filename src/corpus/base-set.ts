import { createHash } from "node:crypto";

/** Whether a report is in the tenth that is never trained on. It depends on the id alone, so no report ever moves. */
export function isInBaseSet(id: string): boolean {
  return createHash("sha256").update(id).digest().readUInt32BE(0) % 10 === 0;
}
