import { type ChildProcess, fork } from "node:child_process";
import { extname } from "node:path";
import type { Annotated, Annotator } from "../../src/coref/annotation.ts";
import { RadthreadError } from "../../src/error.ts";
import type { SectionedText } from "../../src/report/section.ts";
import type { ModelOptions, WorkerReply, WorkerRequest } from "./worker-messages.ts";

const MAIN = new URL(`./worker-main${extname(import.meta.url)}`, import.meta.url);

/** Only ends a hang: it is far more than the longest report takes on one busy core. */
const ANSWER_TIMEOUT_MS = 600_000;

/** One child process that holds the model, which blocks its thread while it runs. */
export class Worker implements Annotator {
  /** Resolves, with the signal or status, when the process has ended. */
  readonly ended: Promise<string>;
  readonly #child: ChildProcess = fork(MAIN, { stdio: ["ignore", "ignore", "ignore", "ipc"] });
  #answer: ((reply: WorkerReply) => void) | undefined;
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

  get isAlive(): boolean {
    return this.#lastWords === undefined;
  }

  /** Gives the model's version. */
  async load(options: ModelOptions): Promise<string> {
    const reply = await this.#ask({ kind: "load", ...options });
    if (reply.kind !== "loaded") throw failureOf(reply);
    return reply.version;
  }

  /** One call at a time. */
  async annotate(document: SectionedText): Promise<Annotated> {
    const reply = await this.#ask({ kind: "annotate", document });
    if (reply.kind !== "annotated") throw failureOf(reply);
    return reply.annotated;
  }

  async kill(): Promise<void> {
    this.#child.kill("SIGKILL");
    await this.ended;
  }

  async #ask(request: WorkerRequest): Promise<WorkerReply> {
    if (this.#lastWords) return this.#lastWords;
    const timer = setTimeout(() => this.kill(), ANSWER_TIMEOUT_MS);
    return new Promise<WorkerReply>((resolve) => {
      this.#answer = resolve;
      this.#child.send(request, (error) => error && this.kill());
    }).finally(() => clearTimeout(timer));
  }
}

function failureOf(reply: WorkerReply): Error {
  return reply.kind === "failed" ? new RadthreadError(reply.code, reply.message) : new Error(`unasked ${reply.kind}`);
}
