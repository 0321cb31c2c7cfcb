import { loadModel, type Model } from "../../src/coref/model.ts";
import { RadthreadError } from "../../src/error.ts";
import type { WorkerReply, WorkerRequest } from "./worker-messages.ts";

let model: Model | undefined;

async function answer(request: WorkerRequest): Promise<WorkerReply> {
  if (request.kind === "load") {
    model = await loadModel(request.folder, { threads: request.threads });
    return { kind: "loaded", version: model.version };
  }
  if (!model) throw new RadthreadError("unavailable", "the model is not loaded");
  return { kind: "annotated", annotated: await model.annotate(request.document) };
}

/** Only the name of an unforeseen error is passed on, as its message could quote the report. */
function failure(error: unknown): WorkerReply {
  if (error instanceof RadthreadError) return { kind: "failed", code: error.code, message: error.message };
  const name = error instanceof Error ? error.name : "an unknown error";
  return { kind: "failed", code: "bad-model", message: `the model failed with ${name}` };
}

process.on("message", async (request: WorkerRequest) => process.send?.(await answer(request).catch(failure)));
process.on("disconnect", () => process.exit());
// A terminal or systemd signals the whole process group, and the parent needs its workers while it drains.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
