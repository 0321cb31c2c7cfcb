import { RadthreadError } from "../../src/error.ts";
import { spareCompiler } from "./compiler.ts";
import { serveEncoders } from "./encoder-server.ts";
import { loadForWorker, type WorkingModel } from "./load-for-worker.ts";
import { tensorSweeper } from "./memory.ts";
import {
  type Job,
  type JobDone,
  toFailure,
  type WorkerModel,
  type WorkerReply,
  type WorkerRequest,
} from "./worker-messages.ts";

/** It has mentions, attributes and a chain, so that every graph has run before the first report comes. */
const WARM_UP = "There is a 7 mm nodule in the left lower lobe. It is stable. No pleural effusion.";
/** About 8,000 tokens. The workers together then fill a GPU's batches. */
const GPU_BATCH_CHARACTERS = 32_000;

spareCompiler();
const sweep = tensorSweeper();
let model: WorkingModel | undefined;
let inFlight = new AbortController();

async function load(wanted: WorkerModel): Promise<WorkerReply> {
  model = await loadForWorker(wanted);
  await model.annotate(
    { text: WARM_UP, sections: [{ kind: "findings", start: 0, end: WARM_UP.length }] },
    { fullVote: true },
  );
  // The int8 graphs read one window at a time, so a batch would only make its first report wait for its last.
  const batchCharacters = wanted.encoderSocket === undefined ? 0 : GPU_BATCH_CHARACTERS;
  return { kind: "loaded", version: model.version, device: model.device, batchCharacters };
}

async function run(job: Job): Promise<JobDone> {
  if (!model) throw new RadthreadError("unavailable", "the model is not loaded");
  if (job.kind === "resolve") return { kind: "resolved", result: await model.resolve(job.document) };
  const options = { signal: inFlight.signal, fullVote: job.fullVote };
  return { kind: "annotated", annotated: await model.annotate(job.document, options) };
}

async function answer(request: Exclude<WorkerRequest, { kind: "cancel" }>): Promise<WorkerReply> {
  if (request.kind === "load") return load(request.model);
  if (request.kind === "serve-encoders") {
    await serveEncoders(request.model);
    return { kind: "answered", answers: [] };
  }
  if (inFlight.signal.aborted) inFlight = new AbortController();
  return { kind: "answered", answers: await Promise.all(request.jobs.map((job) => run(job).catch(toFailure))) };
}

process.on("message", async (request: WorkerRequest) => {
  if (request.kind === "cancel") return inFlight.abort();
  process.send?.(await answer(request).catch(toFailure));
  sweep();
});
process.on("disconnect", () => process.exit());
// A terminal or systemd signals the whole process group, and the parent needs its workers while it drains.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
