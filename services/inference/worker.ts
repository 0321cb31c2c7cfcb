import { type ChildProcess, fork } from "node:child_process";
import { extname } from "node:path";
import { RadthreadError } from "../../src/error.ts";
import type { SectionedText } from "../../src/report/section.ts";
import { V8_FLAGS } from "./v8-flags.ts";
import type { Answer, Loaded, WorkerModel, WorkerReply, WorkerRequest } from "./worker-messages.ts";

const MAIN = new URL(`./worker-main${extname(import.meta.url)}`, import.meta.url);

/** Only ends a hang: it is far more than the longest report takes on one busy core. */
const ANSWER_TIMEOUT_MS = 600_000;

/**
 * V8 and glibc each keep what the largest report needed, and large tensors in glibc's heap leave holes that make it
 * creep. Those over the limit are mapped apart, at the cost of a page fault for each page.
 */
const SMALL_NURSERY = "--max-semi-space-size=4";
export const PROMPT_RELEASE = {
  MALLOC_MMAP_THRESHOLD_: String(2 << 20),
  MALLOC_TRIM_THRESHOLD_: String(16 << 20),
  MALLOC_ARENA_MAX: "1",
  // A small block that waits in one of glibc's caches keeps the holes on each side of it from merging.
  GLIBC_TUNABLES: "glibc.malloc.tcache_count=0:glibc.malloc.mxfast=0",
};

/** One child process that holds the model, which blocks its thread while it runs. */
export class Worker {
  /** Resolves, with the signal or status, when the process has ended. */
  readonly ended: Promise<string>;
  readonly #child: ChildProcess = fork(MAIN, {
    stdio: ["ignore", "ignore", "ignore", "ipc"],
    execArgv: [SMALL_NURSERY, ...V8_FLAGS, ...process.execArgv],
    env: { ...PROMPT_RELEASE, ...process.env },
  });
  #answer: ((reply: WorkerReply) => void) | undefined;
  #inHand: Promise<WorkerReply> | undefined;
  #lastWords: WorkerReply | undefined;

  constructor() {
    this.#child.on("message", (reply: WorkerReply) => this.#answer?.(reply));
    this.ended = new Promise<string>((resolve) => {
      this.#child.on("exit", (status, signal) => resolve(signal ?? `status ${status}`));
      this.#child.on("error", () => resolve("it could not be started"));
    }).then((how) => {
      this.#lastWords = { kind: "failed", code: "bad-model", message: `the model's process ended (${how})` };
      this.#answer?.(this.#lastWords);
      return how;
    });
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  get isFree(): boolean {
    return this.#lastWords === undefined && this.#inHand === undefined;
  }

  /** Resolves once the model has loaded and has annotated a first text. Else the process is ended. */
  async load(model: WorkerModel): Promise<Loaded> {
    const reply = await this.#ask({ kind: "load", model });
    if (reply.kind === "loaded") return reply;
    await this.kill();
    throw failureOf(reply);
  }

  /** Only while it is free. Rejects if the process ends. */
  async annotate(documents: SectionedText[]): Promise<Answer[]> {
    const reply = await this.#ask({ kind: "annotate", documents });
    if (reply.kind !== "answered") throw failureOf(reply);
    return reply.answers;
  }

  /** Has it give up the documents in hand, at the next window of their text. */
  cancel(): void {
    this.#send({ kind: "cancel" });
  }

  /** Ends the process once it has answered what it has in hand. */
  async retire(): Promise<void> {
    await this.#inHand;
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
    if (this.#lastWords) return this.#lastWords;
    const timer = setTimeout(() => this.kill(), ANSWER_TIMEOUT_MS);
    this.#inHand = new Promise<WorkerReply>((resolve) => {
      this.#answer = resolve;
    });
    this.#send(request);
    const reply = await this.#inHand;
    clearTimeout(timer);
    this.#inHand = undefined;
    return reply;
  }
}

export function failureOf(reply: WorkerReply | Answer): Error {
  return reply.kind === "failed" ? new RadthreadError(reply.code, reply.message) : new Error(`unasked ${reply.kind}`);
}
