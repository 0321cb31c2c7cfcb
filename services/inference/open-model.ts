import type { Annotator } from "../../src/coref/annotation.ts";
import type { Report } from "../../src/report/report.ts";
import type { Result } from "../../src/result/schema.ts";
import { defaultWorkers, thisMachine } from "./capacity.ts";
import { spareCompiler } from "./compiler.ts";
import type { WorkerSettings } from "./settings.ts";
import { WorkerPool } from "./worker-pool.ts";

/** Enough that the other workers go on while one has a long report, which holds up the output. */
const IN_FLIGHT_PER_WORKER = { cpu: 48, gpu: 256 };
/**
 * A worker takes a batch's reports through each step in turn, so it finds that step's weights and code in the
 * processor's cache. Each window still has a run to itself.
 */
export const BULK_CHARACTERS = 8000;

export interface OpenModelSettings extends Partial<Pick<WorkerSettings, "device" | "fullVote">> {
  model?: string | undefined;
  /** The cores to use, by default all that this process may. */
  threads?: number | undefined;
  lexicon?: string | undefined;
  members?: string[] | undefined;
}

export interface OpenModel extends Annotator {
  version: string;
  fullVote: boolean;
  /** How many calls at once keep it busy. */
  concurrency: number;
  resolve(report: Report): Promise<Result>;
  close(): Promise<void>;
}

/** The model for a command with many reports: in this process on one core, else in workers that start as work piles up. */
export async function openModel(settings: OpenModelSettings = {}): Promise<OpenModel> {
  const { model: folder, threads: cores = thisMachine().cores, device, members, lexicon: file } = settings;
  const fullVote = Boolean(settings.fullVote || members?.length);
  const model = { folder, threads: 1, device, fullVote, members, lexicon: { file } };
  const inFlightOn = (device: string): number => IN_FLIGHT_PER_WORKER[device === "cpu" ? device : "gpu"];
  spareCompiler();
  if (cores === 1) {
    // A parent of workers has no use for ONNX Runtime.
    const own = await (await import("./load-for-worker.ts")).loadForWorker(model);
    return { ...own, fullVote, concurrency: own.device === "cpu" ? 1 : inFlightOn(own.device) };
  }
  const pool = new WorkerPool({ model, queueLimit: Number.POSITIVE_INFINITY, bulkCharacters: BULK_CHARACTERS });
  const most = defaultWorkers({ ...thisMachine(), cores }, "bulk");
  const loaded = await pool.start({ least: 1, most });
  return {
    version: loaded.version,
    fullVote,
    concurrency: most * inFlightOn(loaded.device),
    annotate: (document, call) => pool.annotate(document, call),
    resolve: (report) => pool.resolve(report),
    close: () => pool.close(),
  };
}
