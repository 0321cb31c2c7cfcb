import { readFileSync } from "node:fs";
import { parseDocument } from "yaml";
import { z } from "zod";
import { RadthreadError } from "../error.ts";

const name = z.string().regex(/^[\p{L}\p{N}][^,@]*$/u, "a name starts with a letter or digit and has no comma or @");
const list = z
  .union([z.string(), z.array(z.string()), z.null()], "expected phrases, separated by commas or as a list")
  .transform((given) => [given ?? []].flat().flatMap((items) => items.split(",").flatMap((item) => item.trim() || [])));
const byOrgan = z.record(name, z.record(name, list)).default({});
const code = z.strictObject({ system: z.url(), code: z.string().min(1), display: z.string().min(1) });

const lexiconFileSchema = z.strictObject({
  /** The part of the body that this file's organs lie in. */
  region: name.optional(),
  anatomy: byOrgan,
  findings: byOrgan,
  devices: z.record(name, list).default({}),
  critical: list.default([]),
  actionable: list.default([]),
  /** A RadLex id, followed by RadLex's name for it where that is not ours. */
  radlex: z.record(name, z.string().regex(/^RID\d+(?: .+)?$/, "expected a RadLex id, such as RID5352")).default({}),
  codes: z.record(name, code).default({}),
});

export type LexiconFile = z.infer<typeof lexiconFileSchema>;

export function lexiconError(path: string, fault: string, cause?: unknown): RadthreadError {
  return new RadthreadError("bad-setting", `lexicon ${path}: ${fault}`, { cause });
}

/** Reads and checks one YAML or JSON file of the lexicon. */
export function readLexiconFile(path: string): LexiconFile {
  const parsed = lexiconFileSchema.safeParse(readYaml(path) ?? {});
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const message = issue?.code === "invalid_key" ? issue.issues[0]?.message : issue?.message;
  throw lexiconError(path, `${issue?.path.join(" > ") || "top level"}: ${message}`.replace(/\p{Cc}/gu, " "));
}

function readYaml(path: string): unknown {
  try {
    // The failsafe schema keeps every value a string, so that a code such as 0123 stays as written.
    const document = parseDocument(readFileSync(path, "utf8"), { schema: "failsafe" });
    if (document.errors[0]) throw document.errors[0];
    return document.toJS();
  } catch (error) {
    const reason = error instanceof Error ? error.message.split("\n")[0]?.replace(/:$/, "") : "unknown cause";
    throw lexiconError(path, `cannot be read as YAML or JSON: ${reason}`, error);
  }
}
