import { itemAt, memoize, remember } from "../../collections.ts";
import { floats, type Graph, longs } from "../runtime/graph.ts";
import { MAX_SPAN_WORDS, type SpanScores } from "./spans.ts";
import { TAGS_PER_TOKEN, type Window } from "./windows.ts";

export type EncoderInput = Pick<Window, "ids" | "tags" | "bounds"> & Pick<SpanScores, "firstSpans">;

export interface EncoderOutput {
  /** [word, hidden] */
  states: Float32Array;
  /** [span, class] */
  probabilities: Float32Array;
}

export type RunWindow = (input: EncoderInput) => Promise<EncoderOutput>;

export interface EncoderGraphs {
  embeddings: Graph;
  encoder: Graph;
}

/** The encoders of models before format 4 have no list of spans among their inputs, and score every span. */
function takesSpans(encoder: Graph): boolean {
  return encoder.inputs.includes("lasts");
}

/** Each span by its last word, and by how many words come before that. */
function spanInputs(lasts: Int32Array, widths: Int32Array): Parameters<Graph["run"]>[0] {
  return { lasts: longs(lasts, [lasts.length]), widths: longs(widths, [widths.length]) };
}

function spansInReach(firstSpans: readonly number[]): Parameters<Graph["run"]>[0] {
  const count = itemAt(firstSpans, firstSpans.length - 1);
  const [lasts, widths] = [new Int32Array(count), new Int32Array(count)];
  for (let span = 0, last = 0; span < count; span++) {
    if (span === firstSpans[last + 1]) last++;
    lasts[span] = last;
    widths[span] = span - (firstSpans[last] ?? 0);
  }
  return spanInputs(lasts, widths);
}

/** From the probabilities of every width at every word, those of the spans within reach. */
function keepInReach(all: Float32Array, firstSpans: readonly number[]): Float32Array {
  const words = firstSpans.length - 1;
  const classes = all.length / words / MAX_SPAN_WORDS;
  const kept = new Float32Array(itemAt(firstSpans, words) * classes);
  for (let last = 0; last < words; last++) {
    const [first, place] = [itemAt(firstSpans, last), last * MAX_SPAN_WORDS * classes];
    kept.set(all.subarray(place, place + (itemAt(firstSpans, last + 1) - first) * classes), first * classes);
  }
  return kept;
}

/** An int8 graph scales all the activations of a run together, so each window has a run to itself. */
export function oneByOne({ embeddings, encoder }: EncoderGraphs): RunWindow {
  return async ({ ids, tags, bounds, firstSpans }) => {
    const embedded = await embeddings.run({ ids: longs(ids, [1, ids.length]) });
    const output = await encoder.run({
      embeddings: floats(embedded("embeddings"), [1, ids.length]),
      mask: longs(new Uint8Array(ids.length).fill(1), [1, ids.length]),
      tags: longs(tags, [1, ids.length, TAGS_PER_TOKEN]),
      bounds: longs(bounds, [1, bounds.length / 2, 2]),
      ...(takesSpans(encoder) && spansInReach(firstSpans)),
    });
    const scored = output("probabilities");
    return { states: output("states"), probabilities: takesSpans(encoder) ? scored : keepInReach(scored, firstSpans) };
  };
}

/** A window is padded to a multiple of this. */
const LENGTH_STEP = 64;
/** How long a batch that is not full waits for more windows. */
const DEADLINE_MS = 3;

interface Waiting {
  input: EncoderInput;
  resolve(output: EncoderOutput): void;
  reject(error: unknown): void;
}

/** Every span of a batch. One that would start before its row is scored as a shorter one. */
const allSpansOf = memoize((length: number) =>
  memoize((rows: number) => {
    const spans = { length: rows * length * MAX_SPAN_WORDS };
    const lasts = Int32Array.from(spans, (_, span) => Math.floor(span / MAX_SPAN_WORDS));
    return spanInputs(
      lasts,
      lasts.map((last, span) => Math.min(span % MAX_SPAN_WORDS, last % length)),
    );
  }),
);

/**
 * Empty rows are run too, so that a run's shape depends only on the window's own length. A window then gets the same
 * kernels, and the same result to the last bit, whatever it is batched with.
 */
async function runPadded(
  graphs: EncoderGraphs,
  batch: readonly Waiting[],
  rows: number,
  length: number,
): Promise<void> {
  const ids = new Int32Array(rows * length);
  const mask = new Uint8Array(rows * length);
  const tags = new Uint8Array(rows * length * TAGS_PER_TOKEN);
  const bounds = new Int32Array(rows * length * 2);
  for (const [row, { input }] of batch.entries()) {
    const first = row * length;
    ids.set(input.ids, first);
    mask.fill(1, first, first + input.ids.length);
    tags.set(input.tags, first * TAGS_PER_TOKEN);
    bounds.set(input.bounds, first * 2);
  }
  const embedded = await graphs.embeddings.run({ ids: longs(ids, [rows, length]) });
  const output = await graphs.encoder.run({
    embeddings: floats(embedded("embeddings"), [rows, length]),
    mask: longs(mask, [rows, length]),
    tags: longs(tags, [rows, length, TAGS_PER_TOKEN]),
    bounds: longs(bounds, [rows, length, 2]),
    ...(takesSpans(graphs.encoder) && allSpansOf(length)(rows)),
  });
  for (const [row, { input, resolve }] of batch.entries()) {
    const own = (values: Float32Array): Float32Array => {
      const perWord = values.length / (rows * length);
      return values.subarray(row * length * perWord).subarray(0, (input.bounds.length / 2) * perWord);
    };
    resolve({
      states: own(output("states")),
      probabilities: keepInReach(own(output("probabilities")), input.firstSpans),
    });
  }
}

/** Runs windows of like length together, once they fill this many tokens or the deadline passes. Not for an int8 graph. */
export function inPaddedBatches(graphs: EncoderGraphs, tokensPerRun: number): RunWindow {
  const byLength = new Map<number, Waiting[]>();
  function run(batch: Waiting[], rows: number, length: number): void {
    if (byLength.get(length) !== batch) return;
    byLength.delete(length);
    runPadded(graphs, batch, rows, length).catch((error: unknown) => {
      for (const { reject } of batch) reject(error);
    });
  }
  return (input) =>
    new Promise((resolve, reject) => {
      const length = LENGTH_STEP * Math.ceil(input.ids.length / LENGTH_STEP);
      const rows = Math.max(Math.floor(tokensPerRun / length), 1);
      const batch = remember(byLength, length, () => []);
      if (batch.push({ input, resolve, reject }) === rows) run(batch, rows, length);
      // A run blocks the thread, so the requests that came during one are read first.
      else if (batch.length === 1) setTimeout(() => setImmediate(run, batch, rows, length), DEADLINE_MS);
    });
}
