import type { Logger } from "pino";
import { Counter, exponentialBuckets, Gauge, Histogram, type Registry } from "prom-client";
import type { Annotator } from "../../src/coref/annotation.ts";
import { RadthreadError } from "../../src/error.ts";
import { WorkerPool } from "./worker-pool.ts";

interface InferenceOptions {
  settings: { model?: string | undefined; threads?: number | undefined; workers: number };
  registry: Registry;
  log: Logger;
}

export interface Inference extends Annotator {
  isReady(): boolean;
  stop(): Promise<void>;
}

/** Runs the model in child processes. Resolves once it has loaded. */
export async function startInference({ settings, registry, log }: InferenceOptions): Promise<Inference> {
  const registers = [registry];
  const models = new Gauge({
    name: "radthread_inference_model_info",
    help: "1 for the model version that was loaded last",
    labelNames: ["version"],
    registers,
  });
  const deaths = new Counter({ name: "radthread_inference_worker_deaths_total", help: "Workers that died", registers });
  const seconds = new Histogram({
    name: "radthread_inference_request_seconds",
    help: "Time to annotate a report, with its wait for a worker",
    labelNames: ["status"],
    buckets: exponentialBuckets(0.01, 2, 13),
    registers,
  });
  const { model: folder, workers } = settings;
  // One worker takes the model's own default. Several would each take that many, and fight over the cores.
  const threads = settings.threads ?? (workers > 1 ? 1 : undefined);
  const pool = await WorkerPool.start({
    folder,
    threads,
    workers,
    log,
    onDeath: () => deaths.inc(),
    onLoaded(version) {
      models.reset();
      models.set({ version }, 1);
    },
  });
  const gauge = (name: string, help: string, read: () => number): Gauge =>
    new Gauge({
      name,
      help,
      registers,
      collect() {
        this.set(read());
      },
    });
  gauge("radthread_inference_workers", "Workers with the model loaded", () => pool.loaded);
  gauge("radthread_inference_waiting_requests", "Requests that wait for a worker", () => pool.waiting);

  return {
    isReady: () => pool.loaded > 0,
    stop: () => pool.close(),
    async annotate(document) {
      const stopTimer = seconds.startTimer();
      try {
        const annotated = await pool.annotate(document);
        stopTimer({ status: "ok" });
        return annotated;
      } catch (error) {
        stopTimer({ status: error instanceof RadthreadError ? error.code : "error" });
        throw error;
      }
    },
  };
}
