import { type ChildProcess, fork } from "node:child_process";
import { extname } from "node:path";
import { ALLOCATOR_ENV, HEAP_FLAGS, type Heap } from "./memory.ts";
import {
  type EncoderModel,
  failureOf,
  type Job,
  type JobDone,
  type LoadedModel,
  type WorkerFailure,
  type WorkerModel,
  type WorkerReply,
  type WorkerRequest,
} from "./worker-messages.ts";

const MAIN = new URL(`./worker-main${extname(import.meta.url)}`, import.meta.url);

/** Only ends a hang: it is far more than the longest report takes on one busy core. */
const ANSWER_TIMEOUT_MS = 600_000;

/** One child process that holds the model, which blocks its thread while it runs. */
export class Worker {
  /** Resolves, with the signal or status, when the process has ended. */
  readonly ended: Promise<string>;
  readonly #child: ChildProcess;
  #onReply: ((reply: WorkerReply) => void) | undefined;
  #inFlight: Promise<WorkerReply> | undefined;
  #exitReply: WorkerReply | undefined;

  constructor(heap: Heap = "small") {
    this.#child = fork(MAIN, {
      stdio: ["ignore", "ignore", "ignore", "ipc"],
      execArgv: [...HEAP_FLAGS[heap], ...process.execArgv],
      env: { ...ALLOCATOR_ENV, ...process.env },
    });
    this.#child.on("message", (reply: WorkerReply) => this.#onReply?.(reply));
    this.ended = new Promise<string>((resolve) => {
      this.#child.on("exit", (status, signal) => resolve(signal ?? `status ${status}`));
      this.#child.on("error", () => resolve("it could not be started"));
    }).then((how) => {
      this.#exitReply = { kind: "failed", code: "bad-model", message: `the model's process ended (${how})` };
      this.#onReply?.(this.#exitReply);
      return how;
    });
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  get isFree(): boolean {
    return this.#exitReply === undefined && this.#inFlight === undefined;
  }

  /** Resolves once the model has loaded and has annotated a first text. Else the process is ended. */
  async load(model: WorkerModel): Promise<LoadedModel> {
    const reply = await this.#ask({ kind: "load", model });
    if (reply.kind === "loaded") return reply;
    await this.kill();
    throw failureOf(reply);
  }

  /** Resolves once it listens for the other workers' windows. Else the process is ended. */
  async serveEncoders(model: EncoderModel): Promise<void> {
    const reply = await this.#ask({ kind: "serve-encoders", model });
    if (reply.kind === "answered") return;
    await this.kill();
    throw failureOf(reply);
  }

  /** Only while it is free. Rejects if the process ends. */
  async run(jobs: Job[]): Promise<(JobDone | WorkerFailure)[]> {
    const reply = await this.#ask({ kind: "run", jobs });
    if (reply.kind !== "answered") throw failureOf(reply);
    return reply.answers;
  }

  /** Makes it abandon its current documents, at the next window of their text. */
  cancel(): void {
    this.#send({ kind: "cancel" });
  }

  /** Ends the process once it has answered its current request. */
  async retire(): Promise<void> {
    await this.#inFlight;
    await this.kill();
  }

  async kill(): Promise<void> {
    this.#child.kill("SIGKILL");
    await this.ended;
  }

  #send(request: WorkerRequest): void {
    // A process that could not be started has no channel, and its error is on the way.
    if (this.#child.connected) this.#child.send(request, (error) => error && this.kill());
  }

  async #ask(request: WorkerRequest): Promise<WorkerReply> {
    if (this.#exitReply) return this.#exitReply;
    const timer = setTimeout(() => this.kill(), ANSWER_TIMEOUT_MS);
    this.#inFlight = new Promise<WorkerReply>((resolve) => {
      this.#onReply = resolve;
    });
    this.#send(request);
    const reply = await this.#inFlight;
    clearTimeout(timer);
    this.#inFlight = undefined;
    return reply;
  }
}
