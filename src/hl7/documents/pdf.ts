import { z } from "zod";
import { RadthreadError } from "../../error.ts";
import { checkRawLength } from "./document.ts";
import { askPdfProcess, type TimeBudget } from "./pdf-process.ts";

/** For all the PDFs of one message. A report takes well under a second. */
export const MAX_PDF_MS = 20_000;

const coordinate = z.number().catch(0);
const runSchema = z.object({ str: z.string(), x: coordinate, y: coordinate, width: coordinate, size: coordinate });
const answerSchema = z.union([z.object({ pages: z.array(z.array(runSchema)) }), z.object({ failure: z.string() })]);

/** Characters drawn together, with their place on the page in points. */
type Run = z.output<typeof runSchema>;

interface Line {
  text: string;
  y: number;
  size: number;
}

const PAGE_NUMBER = /^\s*page \d+(?: ?(?:of|\/) ?\d+)?\s*$/i;

/** How many lines at the top and at the foot of a page may be a running head or foot. */
const MARGIN_LINES = 4;

/** The text layer of a PDF, in the order drawn. It is empty for a scan. */
export async function pdfText(bytes: Buffer, budget: TimeBudget): Promise<string> {
  const answer = answerSchema.parse(await askPdfProcess(bytes, budget));
  if ("failure" in answer) throw new RadthreadError("bad-input", `its PDF ${answer.failure}`);
  checkRawLength(answer.pages.flat().reduce((length, { str }) => length + str.length, 0));
  return withoutRunningLines(answer.pages.map(toLines)).map(joinLines).join("\n");
}

function toLines(runs: Run[]): Line[] {
  const lines: Line[] = [];
  let right = 0;
  for (const { str, x, y, width, size } of runs) {
    const line = lines.at(-1);
    // A superscript is less than half a line above its own.
    if (!line || Math.abs(line.y - y) > Math.max(line.size, size) * 0.6) lines.push({ text: str, y, size });
    else line.text += Math.abs(x - right) > size * 0.2 && !str.startsWith(" ") ? ` ${str}` : str;
    right = x + width;
  }
  return lines;
}

/** Takes out page numbers and what every page repeats in one place, which would otherwise fall inside a sentence. */
function withoutRunningLines(pages: Line[][]): Line[][] {
  const key = ({ text, y }: Line): string => `${Math.round(y)} ${text.replace(/page \d+/i, "")}`;
  const margins = pages.map((lines) => {
    const downward = lines.toSorted((a, b) => b.y - a.y);
    return new Set([...downward.slice(0, MARGIN_LINES), ...downward.slice(-MARGIN_LINES)].map(key));
  });
  const running = new Set([...(margins[1] ?? [])].filter((line) => margins.every((margin) => margin.has(line))));
  return pages.map((lines, page) => {
    // The first page keeps its head: only its foot can interrupt the text.
    const firstOwn = page === 0 ? lines.find((line) => !running.has(key(line))) : undefined;
    const isHead = (line: Line): boolean => page === 0 && (!firstOwn || line.y > firstOwn.y);
    return lines.filter((line) => !PAGE_NUMBER.test(line.text) && (!running.has(key(line)) || isHead(line)));
  });
}

/** A gap well over the page's closest line spacing is a blank line. */
function joinLines(lines: Line[]): string {
  const gaps = lines.map(({ y }, at) => (lines[at - 1]?.y ?? y) - y);
  const spacing = gaps.reduce((least, gap) => (gap > 0 ? Math.min(least, gap) : least), Number.POSITIVE_INFINITY);
  return lines.map(({ text }, at) => ((gaps[at] ?? 0) > spacing * 1.7 ? `\n${text}` : text)).join("\n");
}
