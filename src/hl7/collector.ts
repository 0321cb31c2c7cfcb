import { createHash, type Hash } from "node:crypto";
import { HEADER_BYTES, MAX_MESSAGE_BYTES } from "./limits.ts";
import { type Loss, makeStub } from "./stub.ts";

/** Gathers one message as it arrives. Past the limit it keeps only the start, and gives a stub. */
export class Collector {
  #buffer = Buffer.alloc(0);
  #size = 0;
  #lost: { loss: Loss; hash: Hash } | undefined;

  get size(): number {
    return this.#size;
  }

  add(bytes: Buffer): void {
    const size = this.#size + bytes.length;
    if (size > MAX_MESSAGE_BYTES) this.lose("message-too-large");
    this.#lost?.hash.update(bytes);
    const kept = this.#lost ? Math.min(size, HEADER_BYTES) : size;
    if (kept > this.#buffer.length) {
      // One buffer that doubles, since a list of one-byte reads would cost a hundred times its content.
      const grown = Buffer.allocUnsafe(Math.min(Math.max(kept, this.#buffer.length * 2), MAX_MESSAGE_BYTES));
      this.#buffer.copy(grown, 0, 0, this.#size);
      this.#buffer = grown;
    }
    if (kept > this.#size) bytes.copy(this.#buffer, this.#size, 0, kept - this.#size);
    this.#size = size;
  }

  /** Gives up on the message. The first cause stands. */
  lose(loss: Loss): void {
    if (this.#lost) return;
    const held = this.#buffer.subarray(0, this.#size);
    this.#lost = { loss, hash: createHash("sha256").update(held) };
    this.#buffer = Buffer.from(held.subarray(0, HEADER_BYTES));
  }

  /** The message, or its stub. */
  finish(): Buffer {
    if (!this.#lost) return this.#buffer.subarray(0, this.#size);
    const { loss, hash } = this.#lost;
    const start = this.#buffer.subarray(0, Math.min(this.#size, HEADER_BYTES));
    return makeStub(start, { loss, size: this.#size, sha256: hash.digest("hex") });
  }
}
