import { type Encoding, unescapeText } from "./escapes.ts";

/** Fields are numbered as in the standard, and are still escaped: how to split one depends on its type. */
export interface Segment {
  name: string;
  fields: string[];
  encoding: Encoding;
}

/** Bounds that keep a field of nothing but delimiters cheap. Real codes and ids are far inside them. */
const MAX_REPEATS = 1000;
const MAX_VALUE_LENGTH = 2000;

/** HL7's way to say "no value". */
const NULL = '""';

/** One occurrence of a field: gives a component's subcomponent, unescaped and trimmed, or "" where it is absent. */
export type Repeat = (component?: number, subcomponent?: number) => string;

export function repeats(segment: Segment | undefined, field: number, limit: number = MAX_REPEATS): Repeat[] {
  const raw = segment?.fields[field];
  if (!segment || !raw) return [];
  const { encoding } = segment;
  return raw.split(encoding.repeat, limit).map((repeat) => (component = 1, subcomponent) => {
    const whole = repeat.slice(0, MAX_VALUE_LENGTH).split(encoding.component)[component - 1] ?? "";
    const part = subcomponent ? (whole.split(encoding.subcomponent)[subcomponent - 1] ?? "") : whole;
    if (part === "") return part;
    const [line = ""] = unescapeText(part, encoding)
      .trim()
      .split(/[\r\n]/, 1);
    return line === NULL ? "" : line.replace(/\p{Cc}/gu, " ").trim();
  });
}

/** A component of a field's first occurrence. */
export function value(segment: Segment | undefined, field: number, component?: number): string {
  return repeats(segment, field, 1)[0]?.(component) ?? "";
}

/** The first component of a field that holds a table's code, in capitals. */
export function code(segment: Segment | undefined, field: number): string {
  return value(segment, field).toUpperCase();
}

/** A TX, FT or ST field. Repeats are lines; components are not split, as senders leave `^` and `&` unescaped. */
export function text(segment: Segment, field: number): string {
  const raw = segment.fields[field] ?? "";
  return raw === NULL ? "" : unescapeText(raw.replaceAll(segment.encoding.repeat, "\n"), segment.encoding);
}

/** A place in a message, as in `OBR-18` or `PID-3.4`. */
export const FIELD_PATH = /^([A-Z][A-Z0-9]{2})-([1-9]\d?)(?:\.([1-9]\d?))?$/;

/** The occurrences of the field that a path names, in the first such segment, and the component that it names. */
export function locate(segments: Segment[], path: string): { found: Repeat[]; component: number } {
  const [, name, field, component = 1] = FIELD_PATH.exec(path) ?? [];
  const segment = segments.find((candidate) => candidate.name === name);
  return { found: repeats(segment, Number(field)), component: Number(component) };
}
