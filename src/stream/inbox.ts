import { EventEmitter, once } from "node:events";
import { setImmediate as yieldToSockets } from "node:timers/promises";
import { type InboxTable, openInboxTable } from "./inbox-table.ts";
import { pauseAfter } from "./pause.ts";
import { settle } from "./settle.ts";
import type { Consumer, StoredRecord, Stream, StreamOptions, StreamRecord, Subscription, Topic } from "./stream.ts";

export interface InboxOptions extends StreamOptions {
  /** Topics that nothing will read. Their new records are not written; any from an earlier run stay. */
  unread?: readonly Topic[];
}

/** The stream on one machine: a SQLite table in the folder, from which each topic's one reader takes the oldest row. */
export class Inbox implements Stream {
  readonly #table: InboxTable;
  readonly #options: InboxOptions;
  readonly #published = new EventEmitter();
  readonly #reading = new Set<Topic>();

  static async open(folder: string, options: InboxOptions): Promise<Inbox> {
    return new Inbox(await openInboxTable(folder), options);
  }

  private constructor(table: InboxTable, options: InboxOptions) {
    this.#table = table;
    this.#options = options;
  }

  async publish(records: readonly StreamRecord[]): Promise<void> {
    this.#table.append(records.filter(({ topic }) => !this.#options.unread?.includes(topic)));
    for (const { topic } of records) this.#published.emit(topic);
  }

  async consume(subscription: Subscription): Promise<Consumer> {
    const { topic } = subscription;
    if (this.#reading.has(topic)) throw new Error(`${topic} already has its reader in the inbox`);
    this.#reading.add(topic);
    const stopping = new AbortController();
    const draining = this.#drain(subscription, stopping.signal).catch(this.#options.onFatal);
    return {
      stop: async () => {
        stopping.abort();
        await draining;
        this.#reading.delete(topic);
      },
    };
  }

  /** How many records of the topic are not yet handled. */
  waiting(topic: Topic): number {
    return this.#table.count(topic);
  }

  async close(): Promise<void> {
    this.#table.close();
  }

  async #drain(subscription: Subscription, signal: AbortSignal): Promise<void> {
    const { topic } = subscription;
    const settling = { subscription, publish: this.publish.bind(this), signal, log: this.#options.log };
    while (!signal.aborted) {
      const record = this.#table.oldest(topic);
      if (!record) await once(this.#published, topic, { signal }).catch(() => {});
      else if (await settle(record, settling)) await this.#remove(record, signal);
      await yieldToSockets();
    }
  }

  /** Even a delete needs room on the disk, so it waits for a full disk to clear. */
  async #remove({ position }: StoredRecord, signal: AbortSignal): Promise<void> {
    for (let failures = 1; ; failures++) {
      try {
        return this.#table.remove(position);
      } catch (err) {
        if (signal.aborted) return;
        this.#options.log.warn({ err, position, failures }, "a handled record is still in the inbox");
        await pauseAfter(failures, signal).catch(() => {});
      }
    }
  }
}
