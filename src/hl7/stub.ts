import { type Rejected, rejected } from "./intake.ts";
import { MAX_MESSAGE_BYTES } from "./limits.ts";

/** Why a message could not be taken whole. */
export type Loss = "message-too-large" | "incomplete-message" | "too-many-connections";

const MARK = /\rZRT\|(message-too-large|incomplete-message|too-many-connections)\|(\d+)\|[0-9a-f]{64}\r$/;

/**
 * What is stored for a message that could not be taken whole: its start, and a ZRT segment with the cause, its size
 * and its SHA-256. The cause is in the bytes, so that no replay can take the start for a whole report.
 */
export function makeStub(start: Buffer, lost: { loss: Loss; size: number; sha256: string }): Buffer {
  return Buffer.concat([start, Buffer.from(`\rZRT|${lost.loss}|${lost.size}|${lost.sha256}\r`)]);
}

export function tooLarge(size: number): Rejected {
  return rejected("message-too-large", `the message has ${size} bytes; the limit is ${MAX_MESSAGE_BYTES}`);
}

/** The rejection that a stub stands for, or null for any other bytes. */
export function readStub(bytes: Buffer): Rejected | null {
  const [, loss, size] = MARK.exec(bytes.subarray(-128).toString("latin1")) ?? [];
  if (loss === "message-too-large") return tooLarge(Number(size));
  if (loss === "incomplete-message") return rejected(loss, `the message stopped after ${size} bytes; send it again`);
  return loss === "too-many-connections" ? rejected(loss, "too many connections are open; send it again later") : null;
}
