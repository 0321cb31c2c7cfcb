import { Registry } from "prom-client";
import { expect, onTestFinished, test } from "vitest";
import { startProcessor } from "../../../services/processor/processor.ts";
import type { Annotator } from "../../../src/coref/annotation.ts";
import { defaultLexicon } from "../../../src/observation/lexicon.ts";
import { decodeOutcome, decodeResult, encodeMessage, type ReceivedMessage } from "../../../src/stream/records.ts";
import { TOPICS } from "../../../src/stream/stream.ts";
import { hl7Case } from "../../support/feed.ts";
import { collect, STREAM_OPTIONS, scratchInbox, until } from "../../support/streams.ts";

/** Finds any "pneumothorax", and fails on the word "poison". */
const annotator: Annotator = {
  async annotate({ text }) {
    if (text.includes("poison")) throw new RangeError(text);
    const mentions = [...text.matchAll(/pneumothorax/g)].map(
      ({ index }) =>
        ({ start: index, end: index + 12, entity: 1, kind: "finding", presence: "present", change: "new" }) as const,
    );
    return { model: "m", annotation: { mentions, attributes: [] } };
  },
};

const saying = (words: string) =>
  Buffer.from(String(hl7Case("01-obx-per-line.hl7")).replace("Heart size is normal", words));

async function run(...messages: (Partial<ReceivedMessage> & { bytes: Buffer })[]) {
  const stream = await scratchInbox();
  const registry = new Registry();
  const results = await collect(stream, TOPICS.results);
  const outcomes = await collect(stream, TOPICS.outcomes);
  const dead = await collect(stream, TOPICS.deadLetters);
  const processor = await startProcessor({
    stream,
    registry,
    log: STREAM_OPTIONS.log,
    annotator,
    feeds: {},
    lexicon: defaultLexicon(),
  });
  onTestFinished(() => processor.stop());
  const live = { feed: null, receivedAt: new Date().toISOString(), backfill: false };
  await stream.publish(messages.map((message) => encodeMessage({ ...live, ...message })));
  await until(() => Object.values(TOPICS).every((topic) => stream.waiting(topic) === 0));
  return {
    results: results.map(decodeResult),
    outcomes: outcomes.map(decodeOutcome),
    dead,
    metrics: await registry.metrics(),
  };
}

test("a report that the model always fails on is a dead letter, and the feed goes on", async () => {
  const poison = saying("poison");
  const { results, outcomes, dead } = await run({ bytes: poison }, { bytes: saying("All is well") });
  expect(outcomes).toMatchObject([{ outcome: "dead-letter", reason: "processing-failed" }, { outcome: "accepted" }]);
  expect(JSON.stringify(outcomes)).not.toContain("poison");
  expect(dead).toMatchObject([{ key: outcomes[0]?.id, value: poison }]);
  expect(results).toHaveLength(1);
});

test("each message of a batch has its own outcome, and only the bad one is a dead letter", async () => {
  const files = ["26-two-obr-groups.hl7", "41-no-patient-id.hl7", "38-adt-a08.hl7"];
  const { results, outcomes, dead } = await run({ bytes: Buffer.concat(files.map((file) => hl7Case(file))) });
  expect(outcomes).toMatchObject([
    { outcome: "accepted", reports: results.map(({ result: { id, versionId } }) => ({ id, versionId })) },
    { outcome: "dead-letter" },
    { outcome: "skipped" },
  ]);
  expect(results).toHaveLength(2);
  expect(new Set(outcomes.map(({ id }) => id)).size).toBe(3);
  expect(dead.map(({ value }) => String(value).trim())).toEqual([String(hl7Case("41-no-patient-id.hl7")).trim()]);
});

test("backfill stays marked on the result and the outcome", async () => {
  const { results, outcomes } = await run({ bytes: saying("All is well"), backfill: true });
  expect([...results, ...outcomes]).toMatchObject([{ backfill: true }, { backfill: true }]);
});

test("a message for a feed that is not configured is kept as a dead letter", async () => {
  const { outcomes, dead } = await run({ bytes: saying("All is well"), feed: "gone" });
  expect(outcomes).toMatchObject([{ outcome: "dead-letter", feed: "gone" }]);
  expect(dead).toHaveLength(1);
});

test("checks are counted by kind", async () => {
  const { metrics } = await run({ bytes: saying("There is a new pneumothorax") });
  expect(metrics).toContain('radthread_processor_checks_total{kind="critical"} 1');
});
