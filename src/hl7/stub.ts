import { type Rejected, rejected } from "./intake.ts";
import { MAX_BATCH_MESSAGES, MAX_MESSAGE_BYTES } from "./limits.ts";

const LOSSES = ["message-too-large", "batch-too-large", "incomplete-message", "too-many-connections"] as const;

/** Why a message could not be taken whole. */
export type Loss = (typeof LOSSES)[number];

const MARK = /\rZRT\|([a-z-]+)\|(\d+)\|[0-9a-f]{64}\r$/;

/**
 * What is stored for a message that could not be taken whole: its start, and a ZRT segment with the cause, its size
 * and its SHA-256. The cause is in the bytes, so that no replay can take the start for a whole report.
 */
export function makeStub(start: Buffer, lost: { loss: Loss; size: number; sha256: string }): Buffer {
  return Buffer.concat([start, Buffer.from(`\rZRT|${lost.loss}|${lost.size}|${lost.sha256}\r`)]);
}

/** The rejection that a stub stands for, or null for any other bytes. */
export function readStub(bytes: Buffer): Rejected | null {
  const [, cause, size] = MARK.exec(bytes.subarray(-128).toString("latin1")) ?? [];
  const loss = LOSSES.find((known) => known === cause);
  return loss ? rejectLost(loss, Number(size)) : null;
}

export function rejectLost(loss: Loss, size: number): Rejected {
  const details = {
    "message-too-large": `the message has ${size} bytes; the limit is ${MAX_MESSAGE_BYTES}`,
    "batch-too-large": `the batch has over ${MAX_BATCH_MESSAGES} messages; send it in parts`,
    "incomplete-message": `the message stopped after ${size} bytes; send it again`,
    "too-many-connections": "too many connections are open; send it again later",
  };
  return rejected(loss, details[loss]);
}
