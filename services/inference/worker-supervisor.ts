import pLimit from "p-limit";
import { backOff } from "../../src/async.ts";
import { RadthreadError } from "../../src/error.ts";
import { type EncoderEvents, EncoderProcess } from "./encoder-process.ts";
import type { Heap } from "./memory.ts";
import { Worker } from "./worker.ts";
import type { LoadedModel, WorkerModel } from "./worker-messages.ts";

/** `onFailedStart` is of a process that was to replace or join the others. Another is tried after a pause. */
export interface SupervisorEvents extends EncoderEvents {
  onLoaded(worker: Worker, loaded: LoadedModel): void;
}

/** Keeps a number of workers running one model: replaces any that dies, and changes the model under them. */
export class WorkerSupervisor {
  /** The workers that may be given documents. */
  readonly serving = new Map<Worker, LoadedModel>();
  readonly #started = new Set<Worker>();
  readonly #closing = new AbortController();
  /** One change of the workers at a time. */
  readonly #serially = pLimit(1);
  readonly #events: SupervisorEvents;
  /** The serving model's, and any that still finish the work of an earlier one. */
  readonly #encoders = new Set<EncoderProcess>();
  readonly #heap: Heap;
  #model: WorkerModel;
  #size = 1;

  constructor(model: WorkerModel, heap: Heap, events: SupervisorEvents) {
    this.#heap = heap;
    this.#model = model;
    this.#events = events;
  }

  get size(): number {
    return this.#size;
  }

  get encoders(): EncoderProcess | undefined {
    return [...this.#encoders].find(({ model }) => model.encoderSocket === this.#model.encoderSocket);
  }

  get isReady(): boolean {
    return this.serving.size > 0 && this.encoders?.isUp !== false;
  }

  /** Starts the first worker. */
  open(): Promise<LoadedModel> {
    return this.#serially(() => this.#adopt(this.#model));
  }

  /** Resolves once there are this many workers. */
  async grow(size: number): Promise<void> {
    this.#size = size;
    await this.#serially(() => this.#fill());
  }

  /** Tries, with pauses, until there are this many workers. It never rejects. */
  async replenish(size: number = this.#size): Promise<void> {
    this.#size = size;
    const { signal } = this.#closing;
    for (let failures = 1; !signal.aborted; failures++) {
      try {
        return await this.#serially(() => this.#fill());
      } catch (error) {
        if (!signal.aborted) this.#events.onFailedStart(error);
        await backOff(failures, signal).catch(() => {});
      }
    }
  }

  /**
   * Resolves once every further document will go to the model in this folder. One worker is replaced at a time, so
   * neither capacity nor memory changes by more than that. If the first cannot load it, nothing has changed.
   */
  swap(folder: string | undefined): Promise<LoadedModel> {
    return this.#serially(async () => {
      const [old, oldEncoders] = [[...this.serving.keys()], this.encoders];
      const loaded = await this.#adopt({ ...this.#model, folder });
      const retiring: Promise<void>[] = [];
      for (const worker of old) {
        this.serving.delete(worker);
        retiring.push(worker.retire());
        if (this.serving.size < this.#size) await this.#add(this.#model).catch(this.#events.onFailedStart);
      }
      void Promise.all(retiring).then(() => this.#release(oldEncoders));
      void this.replenish();
      return loaded;
    });
  }

  async close(): Promise<void> {
    this.#closing.abort();
    this.serving.clear();
    await Promise.all([...this.#started].map((worker) => worker.kill()));
    await Promise.all([...this.#encoders].map((encoders) => this.#release(encoders)));
  }

  /** Starts a model's first worker, and before it any process for its encoders. If either fails, nothing has changed. */
  async #adopt(wanted: WorkerModel): Promise<LoadedModel> {
    const encoders = await EncoderProcess.open(wanted, this.#events);
    if (encoders) this.#encoders.add(encoders);
    // With `auto`, a later model that found no GPU would quietly give other results than the first.
    const model = { ...wanted, device: "cpu" as const, ...encoders?.model };
    try {
      const loaded = await this.#add(model);
      this.#model = model;
      return loaded;
    } catch (error) {
      await this.#release(encoders);
      throw error;
    }
  }

  async #release(encoders: EncoderProcess | undefined): Promise<void> {
    if (encoders && this.#encoders.delete(encoders)) await encoders.close();
  }

  async #fill(): Promise<void> {
    const missing = Math.max(this.#size - this.serving.size, 0);
    const starts = await Promise.allSettled(Array.from({ length: missing }, () => this.#add(this.#model)));
    for (const start of starts) if (start.status === "rejected") throw start.reason;
  }

  async #add(model: WorkerModel): Promise<LoadedModel> {
    if (this.#closing.signal.aborted) throw new RadthreadError("unavailable", "the model has been closed");
    const worker = new Worker(this.#heap);
    this.#started.add(worker);
    void worker.ended.then((how) => this.#onExit(worker, how));
    const loaded = await worker.load(model);
    this.serving.set(worker, loaded);
    this.#events.onLoaded(worker, loaded);
    return loaded;
  }

  #onExit(worker: Worker, how: string): void {
    this.#started.delete(worker);
    if (!this.serving.delete(worker) || this.#closing.signal.aborted) return;
    this.#events.onDeath(worker, how);
    void this.replenish();
  }
}
