import type { Logger } from "pino";
import type { Annotated, Annotator } from "../../src/coref/annotation.ts";
import { RadthreadError } from "../../src/error.ts";
import type { SectionedText } from "../../src/report/section.ts";
import { pauseAfter } from "../../src/stream/pause.ts";
import { Worker } from "./worker.ts";
import type { ModelOptions } from "./worker-messages.ts";

export interface PoolOptions extends ModelOptions {
  workers: number;
  log: Logger;
  onLoaded(version: string): void;
  onDeath(): void;
}

/** Gives each document to a free worker, first come first served, and replaces any worker that dies. */
export class WorkerPool implements Annotator {
  readonly #options: PoolOptions;
  readonly #closing = new AbortController();
  readonly #started = new Set<Worker>();
  readonly #loaded = new Set<Worker>();
  readonly #idle = new Set<Worker>();
  readonly #waiting: { resolve(worker: Worker): void; reject(error: Error): void }[] = [];

  /** Resolves once every worker has loaded the model. */
  static async start(options: PoolOptions): Promise<WorkerPool> {
    const pool = new WorkerPool(options);
    try {
      await Promise.all(Array.from({ length: options.workers }, () => pool.#addWorker()));
      return pool;
    } catch (error) {
      await pool.close();
      throw error;
    }
  }

  private constructor(options: PoolOptions) {
    this.#options = options;
  }

  get loaded(): number {
    return this.#loaded.size;
  }

  get waiting(): number {
    return this.#waiting.length;
  }

  async annotate(document: SectionedText): Promise<Annotated> {
    const worker = await this.#take();
    try {
      return await worker.annotate(document);
    } finally {
      if (worker.isAlive) this.#give(worker);
    }
  }

  async close(): Promise<void> {
    this.#closing.abort();
    this.#refuseWaiting();
    await Promise.all([...this.#started].map((worker) => worker.kill()));
  }

  async #take(): Promise<Worker> {
    const [worker] = this.#idle;
    if (!worker) return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
    this.#idle.delete(worker);
    return worker;
  }

  #give(worker: Worker): void {
    const next = this.#waiting.shift();
    if (next) next.resolve(worker);
    else this.#idle.add(worker);
  }

  #refuseWaiting(): void {
    for (const { reject } of this.#waiting.splice(0)) reject(new RadthreadError("unavailable", "no model is running"));
  }

  async #addWorker(): Promise<void> {
    const { folder, threads, log, onLoaded } = this.#options;
    const worker = new Worker();
    this.#started.add(worker);
    void worker.ended.then((how) => this.#bury(worker, how));
    const model = await worker.load({ folder, threads }).catch(async (error) => {
      await worker.kill();
      throw error;
    });
    this.#loaded.add(worker);
    this.#give(worker);
    onLoaded(model);
    log.info({ workerPid: worker.pid, model }, "a worker has loaded the model");
  }

  async #bury(worker: Worker, how: string): Promise<void> {
    const { log, onDeath } = this.#options;
    const { signal } = this.#closing;
    this.#started.delete(worker);
    this.#idle.delete(worker);
    if (!this.#loaded.delete(worker) || signal.aborted) return;
    onDeath();
    log.error({ workerPid: worker.pid, how }, "a worker died");
    for (let failures = 1; !signal.aborted; failures++) {
      try {
        return await this.#addWorker();
      } catch (err) {
        if (!signal.aborted) log.error({ err }, "a new worker could not load the model");
        if (this.loaded === 0) this.#refuseWaiting();
        await pauseAfter(failures, signal).catch(() => {});
      }
    }
  }
}
