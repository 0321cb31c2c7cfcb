import { setFlagsFromString } from "node:v8";
import type { FastifyInstance } from "fastify";
import type { LevelWithSilent, Logger } from "pino";
import { collectDefaultMetrics, Registry } from "prom-client";
import { RadthreadError } from "../../src/error.ts";
import { createHttp, type HttpSettings } from "./http.ts";
import { createLog } from "./log.ts";

/** What every long-running process has: settings, a log, a lifetime, metrics, and HTTP that is not yet listening. */
export interface Host<Settings> {
  settings: Settings;
  lifetime: Lifetime;
  registry: Registry;
  log: Logger;
  http: FastifyInstance;
}

/** V8 otherwise lets a heap grow by anything from a tenth to four times before it collects the garbage. */
const STEADY_HEAP = "--heap-growing-percent=30";

export function prepareProcess<Settings extends HttpSettings & { logLevel?: LevelWithSilent | undefined }>(
  service: string,
  settings: Settings,
  defaultLevel: LevelWithSilent = "info",
): Host<Settings> {
  setFlagsFromString(STEADY_HEAP);
  const log = createLog(settings.logLevel ?? defaultLevel).child({ service });
  const lifetime = new Lifetime(log);
  const registry = new Registry();
  collectDefaultMetrics({ register: registry, eventLoopMonitoringPrecision: 100 });
  return { settings, lifetime, registry, log, http: createHttp({ settings, health: lifetime, registry, log }) };
}

/** Time for the last writes to standard output and error before the process is ended. */
const LINGER_MS = 200;

interface Component {
  stop(): Promise<void>;
  isReady?(): boolean | Promise<boolean>;
}

/** Owns the running components of one process, and stops them in the reverse order of their start. */
class Lifetime {
  readonly #components: Component[] = [];
  readonly #ending = new AbortController();
  readonly #log: Logger;
  #failure: RadthreadError | undefined;

  constructor(log: Logger) {
    this.#log = log;
  }

  /** Aborts once the process has been told to stop, or has failed. */
  get signal(): AbortSignal {
    return this.#ending.signal;
  }

  /** Holds a component that has started. Throws if the process is already ending, so that no more are started. */
  add<T extends Component>(component: T): T {
    this.#components.push(component);
    this.signal.throwIfAborted();
    return component;
  }

  /** False once a component has failed permanently. A peer's outage does not count, as a restart would not fix it. */
  isAlive(): boolean {
    return this.#failure === undefined;
  }

  async isReady(): Promise<boolean> {
    if (this.signal.aborted) return false;
    const answers = await Promise.all(this.#components.map((component) => component.isReady?.() ?? true));
    return !this.signal.aborted && answers.every(Boolean);
  }

  /** Ends the process with a non-zero status. */
  fail(err: unknown): void {
    if (err === this.signal.reason) return;
    if (!(err instanceof RadthreadError)) this.#log.fatal({ err }, "an unforeseen error");
    this.#failure ??=
      err instanceof RadthreadError
        ? err
        : new RadthreadError("unavailable", "stopped by an unforeseen error; see the log");
    this.#ending.abort();
  }

  /** Starts the components, runs until a signal or a failure, and drains. */
  async run(start: () => Promise<void>, drainTimeoutMs: number): Promise<void> {
    const ended = new Promise((resolve) => this.signal.addEventListener("abort", resolve));
    // Not `once`: under npm, Ctrl-C arrives twice.
    for (const name of ["SIGINT", "SIGTERM"]) process.on(name, () => this.#ending.abort());
    // Node's own report of such an error has its message, which could quote a report.
    process.on("uncaughtException", (error) => this.fail(error));
    const starting = start().catch((error) => this.fail(error));
    await ended;
    const deadline = setTimeout(() => this.#giveUp(drainTimeoutMs), drainTimeoutMs);
    await starting;
    for (const component of this.#components.toReversed()) await component.stop().catch((error) => this.fail(error));
    clearTimeout(deadline);
    // All is durable by now, and a library's retry timer or idle socket must not keep the process.
    setTimeout(() => process.exit(), LINGER_MS).unref();
    if (this.#failure) throw this.#failure;
    this.#log.info("stopped");
  }

  #giveUp(drainTimeoutMs: number): never {
    const unfinished = `work was still in hand after ${drainTimeoutMs} ms; the next start takes it up`;
    console.error(`radthread: ${this.#failure?.message ?? unfinished}`);
    process.exit(1);
  }
}
