import { decodeText } from "./charset.ts";

/** The characters of MSH-1 and MSH-2, and the charset of `\X..\` escapes. */
export interface Encoding {
  field: string;
  component: string;
  repeat: string;
  escape: string;
  subcomponent: string;
  truncation: string;
  charset: string | null;
}

const DELIMITER_ESCAPES = [
  ["F", "field"],
  ["S", "component"],
  ["R", "repeat"],
  ["E", "escape"],
  ["T", "subcomponent"],
  ["P", "truncation"],
] as const;

const LAYOUT = String.raw`\.(?:br|BR|Br|sp|SP|ce|CE|fi|FI|nf|NF|in|IN|ti|TI|sk|SK) ?[+-]?\d{0,4}`;
const CHARSET_SWITCH = "C[0-9A-F]{4}|M[0-9A-F]{4}(?:[0-9A-F]{2})?";

/** A character as a regular expression that matches only it. */
export function literal(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/**
 * Decodes escapes once, left to right. Only what the standard defines is an escape, so the backslash of "L5\S1"
 * is text, and one that never closes swallows nothing.
 */
export function unescapeText(raw: string, encoding: Encoding): string {
  if (!raw.includes(encoding.escape)) return raw;
  const mark = literal(encoding.escape);
  // Adjacent hexadecimal escapes are decoded together, as one character may be spread over several.
  const pattern = `((?:${mark}X[0-9A-Fa-f]+${mark}){1,1000})|${mark}([FSRETPHN]|${LAYOUT}|${CHARSET_SWITCH})${mark}`;
  return raw.replace(new RegExp(pattern, "g"), (whole: string, hex: string | undefined, name: string) => {
    if (hex === undefined) return expand(name, encoding);
    const digits = hex.replace(/[^0-9A-Fa-f]/g, "");
    return digits.length % 2 === 0 ? decodeText(Buffer.from(digits, "hex"), encoding.charset) : whole;
  });
}

function expand(name: string, encoding: Encoding): string {
  const delimiter = DELIMITER_ESCAPES.find(([letter]) => letter === name);
  if (delimiter) return encoding[delimiter[1]];
  if (!name.startsWith(".")) return "";
  const command = name.slice(1, 3).toLowerCase();
  if (command === "sp" && Number(name.slice(3)) > 1) return "\n\n";
  return ["br", "sp", "ce"].includes(command) ? "\n" : " ";
}

/** One line of text as the value of a field. */
export function escapeText(text: string, encoding: Encoding): string {
  return Array.from(text, (character) => {
    const delimiter = DELIMITER_ESCAPES.find(([letter, key]) => letter !== "P" && encoding[key] === character);
    return delimiter ? encoding.escape + delimiter[0] + encoding.escape : character;
  }).join("");
}
