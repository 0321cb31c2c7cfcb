import { chooseFeed, type Feeds } from "../hl7/feed-profile.ts";
import { readMessage } from "../hl7/read-message.ts";
import { splitMessageStream } from "../hl7/split-messages.ts";
import type { Chunks } from "./chunks.ts";
import { type InputItem, rejection } from "./input-item.ts";

export interface FeedOptions {
  feeds?: Feeds | undefined;
  /** The profile for every message. By default, each message's header decides. */
  feed?: string | undefined;
}

/** Each message's reports, or why it has none, just as the processor would read it. */
export async function* readHl7(
  name: string,
  chunks: Chunks,
  { feeds = {}, feed }: FeedOptions,
): AsyncGenerator<InputItem> {
  let count = 0;
  for await (const bytes of splitMessageStream(chunks)) {
    const where = `${name}, message ${++count}`;
    const { profile } = chooseFeed(bytes, feeds, feed);
    try {
      const intake = await readMessage(bytes, profile);
      if (intake.outcome === "accepted") {
        for (const detail of intake.warnings) yield { outcome: "warning", where, detail };
        for (const report of intake.reports) yield { outcome: "accepted", where, report, hasNumericId: false };
      } else if (intake.outcome === "merge") {
        yield {
          outcome: "skipped",
          where,
          detail: "it merges patients, which `radthread serve` applies; it has no report (merge)",
        };
      } else {
        yield { outcome: intake.outcome, where, detail: `${intake.detail} (${intake.reason})` };
      }
    } catch (error) {
      yield rejection(where, error);
    }
  }
}
