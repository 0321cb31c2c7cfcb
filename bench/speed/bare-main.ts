import { InferenceSession, Tensor } from "onnxruntime-node";
import { BULK_CHARACTERS } from "../../services/inference/open-model.ts";
import { itemAt } from "../../src/collections.ts";
import { loadModel } from "../../src/coref/model.ts";
import { reportFromText } from "../../src/report/report.ts";
import { resolveReport } from "../../src/result/result.ts";

export type BareRequest = { record: string[]; members: string[] } | { replayMs: number };
/** Each report's milliseconds, once every run has been replayed. */
export type BareReply = { msByReport: number[] | null };

interface Call {
  report: number;
  run(): Promise<unknown>;
}

/** By report. */
const recorded: Call[][] = [];
/** The next to replay is the last. */
let toReplay: Call[] = [];
let msByReport: number[] = [];
/** Vectors would take megabytes a report, and their values do not change the time. So all calls share these. */
const NOISE = Float32Array.from({ length: 1 << 22 }, (_, at) => Math.sin(at) / 20);

function lightened(tensor: Tensor): Tensor {
  return tensor.type === "float32" ? new Tensor(NOISE.subarray(0, tensor.size), tensor.dims) : tensor;
}

/** Has every session that the model opens note its runs under the latest report. */
function noteRuns(): void {
  const create = InferenceSession.create.bind(InferenceSession);
  async function createNoting(bytes: Uint8Array, options: InferenceSession.SessionOptions) {
    const session = await create(bytes, options);
    return {
      inputNames: session.inputNames,
      run(feeds: Record<string, Tensor>) {
        const kept = Object.fromEntries(Object.entries(feeds).map(([name, tensor]) => [name, lightened(tensor)]));
        recorded.at(-1)?.push({ report: recorded.length - 1, run: () => session.run(kept) });
        return session.run(feeds);
      },
    };
  }
  Object.assign(InferenceSession, { create: createNoting });
}

/** As a worker of `resolve` has them: a batch's reports take each step in turn, which is faster than one by one. */
function inBatchOrder(texts: readonly string[]): Call[] {
  const batches: Call[][][] = [];
  let room = 0;
  for (const [report, { length }] of texts.entries()) {
    if (length > room || batches.length === 0) {
      batches.push([]);
      room = BULK_CHARACTERS;
    }
    batches.at(-1)?.push(itemAt(recorded, report));
    room -= length;
  }
  return batches.flatMap((batch) =>
    batch
      .flatMap((calls) => calls.map((call, step) => ({ call, step })))
      .sort((a, b) => a.step - b.step)
      .map(({ call }) => call),
  );
}

async function record(texts: string[], members: string[]): Promise<BareReply> {
  noteRuns();
  const model = await loadModel(undefined, { threads: 1, members });
  for (const text of texts) {
    recorded.push([]);
    await resolveReport(reportFromText(text), model);
  }
  toReplay = inBatchOrder(texts).reverse();
  if (toReplay.length === 0) throw new Error("no run of ONNX Runtime was seen");
  msByReport = texts.map(() => 0);
  return { msByReport: null };
}

async function replay(ms: number): Promise<BareReply> {
  const deadline = performance.now() + ms;
  for (let call = toReplay.pop(); call; call = toReplay.pop()) {
    const began = performance.now();
    await call.run();
    const ended = performance.now();
    msByReport[call.report] = itemAt(msByReport, call.report) + ended - began;
    if (ended >= deadline) break;
  }
  return { msByReport: toReplay.length === 0 ? msByReport : null };
}

process.on("message", async (request: BareRequest) => {
  process.send?.(await ("record" in request ? record(request.record, request.members) : replay(request.replayMs)));
});
process.on("disconnect", () => process.exit());
