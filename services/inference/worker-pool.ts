import { itemAt } from "../../src/collections.ts";
import type { Annotated, AnnotateOptions, Annotator } from "../../src/coref/annotation.ts";
import { RadthreadError } from "../../src/error.ts";
import type { Report } from "../../src/report/report.ts";
import type { SectionedText } from "../../src/report/section.ts";
import type { Result } from "../../src/result/schema.ts";
import { type Request, RequestQueue } from "./request-queue.ts";
import type { Worker } from "./worker.ts";
import { failureOf, type Job, type JobDone, type LoadedModel, type WorkerModel } from "./worker-messages.ts";
import { type SupervisorEvents, WorkerSupervisor } from "./worker-supervisor.ts";

/** A worker takes about this long to start, so a shorter backlog is not worth one. */
const GROW_AFTER_MS = 500;

export interface PoolEvents extends SupervisorEvents {
  /** A worker has answered, or died: how long each document had waited for it, and how long it then took. */
  onBatch(waitedMs: number[], computedMs: number): void;
}

export interface PoolOptions {
  model: WorkerModel;
  /** The most requests that may wait for a worker. */
  queueLimit: number;
  /** Where no one waits for a single report: a worker takes up to this much of a backlog at once, on any device. */
  bulkCharacters?: number;
  events?: Partial<PoolEvents>;
}

/** Gives documents to free workers, in the order of their queue. */
export class WorkerPool implements Annotator {
  readonly supervisor: WorkerSupervisor;
  readonly #queue: RequestQueue;
  readonly #events: Partial<PoolEvents>;
  readonly #inFlight = new Map<Worker, Request[]>();
  readonly #bulkCharacters: number;
  #most = 1;
  #growing: NodeJS.Timeout | undefined;
  #closed = false;

  constructor({ model, queueLimit, bulkCharacters = 0, events = {} }: PoolOptions) {
    this.#bulkCharacters = bulkCharacters;
    this.#queue = new RequestQueue(queueLimit);
    this.#events = events;
    this.supervisor = new WorkerSupervisor(model, bulkCharacters > 0 ? "bulk" : "small", {
      onDeath: (worker, how) => events.onDeath?.(worker, how),
      onEncodersBack: () => events.onEncodersBack?.(),
      onLoaded: (worker, loaded) => {
        events.onLoaded?.(worker, loaded);
        this.#dispatch();
      },
      onFailedStart: (error) => {
        events.onFailedStart?.(error);
        if (this.supervisor.serving.size === 0) this.#queue.refuseAll(noModel());
      },
    });
  }

  get waiting(): number {
    return this.#queue.length;
  }

  /** Starts the `least` workers. Up to the `most` follow with a backlog. */
  async start({ least, most }: { least: number; most: number }): Promise<LoadedModel> {
    try {
      const first = await this.supervisor.open();
      this.#most = most;
      await this.supervisor.grow(least);
      return first;
    } catch (error) {
      await this.close();
      throw error;
    }
  }

  async annotate({ text, sections }: SectionedText, { fullVote, ...call }: AnnotateOptions = {}): Promise<Annotated> {
    const done = await this.#submit({ kind: "annotate", document: { text, sections }, fullVote }, call);
    if (done.kind !== "annotated") throw failureOf(done);
    return done.annotated;
  }

  /** The whole result is built in the worker, so that many cores do not wait for this thread. The model needs a lexicon. */
  async resolve(report: Report): Promise<Result> {
    const done = await this.#submit({ kind: "resolve", document: report });
    if (done.kind !== "resolved") throw failureOf(done);
    return done.result;
  }

  async #submit(job: Job, { signal, backfill }: AnnotateOptions = {}): Promise<JobDone> {
    signal?.throwIfAborted();
    if (this.#closed) throw noModel();
    let cancel = (): void => {};
    return new Promise<JobDone>((resolve, reject) => {
      const request = { job, signal, backfill, since: performance.now(), resolve, reject };
      this.#queue.add(request);
      cancel = () => this.#cancel(request);
      signal?.addEventListener("abort", cancel);
      this.#dispatch();
    }).finally(() => signal?.removeEventListener("abort", cancel));
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#growing);
    this.#queue.refuseAll(noModel());
    await this.supervisor.close();
  }

  #cancel(request: Request): void {
    request.reject(request.signal?.reason);
    if (this.#queue.remove(request)) return;
    for (const [worker, batch] of this.#inFlight) {
      if (batch.includes(request) && batch.every(({ signal }) => signal?.aborted)) worker.cancel();
    }
  }

  #dispatch(): void {
    for (const [worker, { batchCharacters }] of this.supervisor.serving) {
      if (this.waiting === 0) break;
      if (!worker.isFree || this.#inFlight.has(worker)) continue;
      // Half of its share, so that batches shrink with the backlog and the workers finish together.
      const bulk = Math.min(this.#bulkCharacters, this.#queue.characters / (2 * this.#most));
      void this.#run(worker, this.#queue.takeBatch(Math.max(batchCharacters, bulk)));
    }
    if (this.waiting === 0) {
      clearTimeout(this.#growing);
      this.#growing = undefined;
    } else if (this.supervisor.size < this.#most && this.supervisor.serving.size >= this.supervisor.size) {
      this.#growing ??= setTimeout(() => this.#grow(), GROW_AFTER_MS);
    }
  }

  #grow(): void {
    this.#growing = undefined;
    if (this.waiting > 0) void this.supervisor.replenish(Math.min(this.supervisor.size + this.waiting, this.#most));
  }

  async #run(worker: Worker, batch: Request[]): Promise<void> {
    const began = performance.now();
    this.#inFlight.set(worker, batch);
    try {
      const answers = await worker.run(batch.map(({ job }) => job));
      for (const [at, { resolve, reject }] of batch.entries()) {
        const answer = itemAt(answers, at);
        if (answer.kind === "failed") reject(failureOf(answer));
        else resolve(answer);
      }
    } catch (error) {
      if (batch.length > 1 && !this.#closed) this.#queue.retrySingly(batch);
      else for (const { reject } of batch) reject(this.#closed ? noModel() : error);
    }
    this.#inFlight.delete(worker);
    this.#dispatch();
    this.#events.onBatch?.(
      batch.map(({ since }) => began - since),
      performance.now() - began,
    );
  }
}

function noModel(): RadthreadError {
  return new RadthreadError("unavailable", "no model is running");
}
