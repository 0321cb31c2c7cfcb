import { isUtf8 } from "node:buffer";
import iconv from "iconv-lite";
import type { Chunks } from "./chunks.ts";

/** As for an HL7 message. A line of JSON may hold much beside its report. */
export const MAX_LINE_BYTES = 32 * 1024 * 1024;

export interface TextLine {
  /** From 1. */
  number: number;
  /** Without its line end. Null where the line is past the limit, and was not kept. */
  text: string | null;
}

export const LINE_TOO_LONG = `the line is longer than the limit of ${MAX_LINE_BYTES} bytes`;

/** UTF-8 where it is valid, else Windows-1252, without a byte order mark. Joining files leaves one on any line. */
export function decode(bytes: Buffer): string {
  const text = bytes.toString("hex", 0, 3) === "efbbbf" ? bytes.subarray(3) : bytes;
  return isUtf8(text) ? text.toString() : iconv.decode(text, "windows-1252");
}

/** Lines that end in LF, CRLF or CR, each decoded alone, as an export may mix encodings. */
export async function* textLines(chunks: Chunks): AsyncGenerator<TextLine> {
  let parts: Buffer[] = [];
  let bytes = 0;
  let number = 0;
  let endedInCr = false;
  const add = (part: Buffer) => {
    bytes += part.length;
    if (bytes <= MAX_LINE_BYTES) parts.push(part);
  };
  const take = (): TextLine => {
    const text = bytes > MAX_LINE_BYTES ? null : decode(Buffer.concat(parts));
    parts = [];
    bytes = 0;
    return { number: ++number, text };
  };

  for await (const chunk of chunks) {
    if (chunk.length === 0) continue;
    let from = endedInCr && chunk[0] === 0x0a ? 1 : 0;
    for (const end of chunk.toString("latin1").matchAll(/\r\n?|\n/g)) {
      if (end.index < from) continue;
      add(chunk.subarray(from, end.index));
      from = end.index + end[0].length;
      yield take();
    }
    add(chunk.subarray(from));
    endedInCr = chunk.at(-1) === 0x0d;
  }
  if (bytes > 0) yield take();
}

/** All the text, or null where it has more than `maxBytes`. */
export async function wholeText(chunks: Chunks, maxBytes: number): Promise<string | null> {
  const parts: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    if (bytes > maxBytes) return null;
    parts.push(chunk);
  }
  return decode(Buffer.concat(parts));
}
