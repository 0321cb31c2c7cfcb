import type { EachBatchPayload, Kafka, KafkaMessage } from "kafkajs";
import { settle } from "../settle.ts";
import type { Consumer, StoredRecord, Stream, StreamOptions, Subscription, Topic } from "../stream.ts";
import { explainKafkaError } from "./explain.ts";

const HEARTBEAT_MS = 2000;
/** The last time with a four-digit year. A producer can stamp a record with any number. */
const LATEST_MS = Date.UTC(9999, 11, 31);

interface Consuming extends StreamOptions {
  subscription: Subscription;
  publish: Stream["publish"];
  brokers: readonly string[];
}

/** Joins the group and reads from where it stopped, or from the start of the topic. */
export async function consumeFromKafka(kafka: Kafka, consuming: Consuming): Promise<Consumer> {
  const { subscription, brokers, log, onFatal } = consuming;
  const stopping = new AbortController();
  const consumer = kafka.consumer({
    groupId: subscription.group,
    allowAutoTopicCreation: false,
    heartbeatInterval: HEARTBEAT_MS,
    sessionTimeout: 30_000,
    // Also how long a stop can wait for an idle fetch.
    maxWaitTimeInMs: 1000,
    retry: { retries: 5, restartOnFailure: async () => !stopping.signal.aborted },
  });
  consumer.on(consumer.events.CRASH, ({ payload: { error, restart } }) => {
    const err = explainKafkaError(error, brokers);
    if (restart) log.warn({ err, group: subscription.group }, "the consumer will rejoin its group");
    else if (!stopping.signal.aborted) onFatal(err);
  });
  const stop = (): Promise<void> => {
    stopping.abort();
    return consumer.disconnect();
  };
  try {
    await consumer.connect();
    await consumer.subscribe({ topics: [subscription.topic], fromBeginning: true });
    await consumer.run({
      // Only offsets that are resolved below are committed. The default resolves the rest of a batch on return.
      eachBatchAutoResolve: false,
      autoCommitInterval: 1000,
      eachBatch: (payload) => settleBatch(payload, consuming, stopping.signal),
    });
    return { stop };
  } catch (error) {
    await stop();
    throw explainKafkaError(error, brokers);
  }
}

/** kafkajs sends no heartbeats of its own meanwhile, and a failed one is its only sign that the partition is lost. */
async function settleBatch(payload: EachBatchPayload, consuming: Consuming, stopping: AbortSignal): Promise<void> {
  const { batch, heartbeat, resolveOffset, commitOffsetsIfNecessary } = payload;
  if (stopping.aborted) return;
  const leaving = new AbortController();
  const leave = (reason: unknown): void => leaving.abort(reason);
  const beating = setInterval(() => heartbeat().catch(leave), HEARTBEAT_MS);
  stopping.addEventListener("abort", leave);
  try {
    for (const message of batch.messages) {
      await heartbeat();
      const record = toRecord(message, consuming.subscription.topic, batch.partition);
      if (!(await settle(record, { ...consuming, signal: leaving.signal }))) break;
      resolveOffset(message.offset);
      await commitOffsetsIfNecessary();
    }
  } finally {
    clearInterval(beating);
    stopping.removeEventListener("abort", leave);
  }
  // The heartbeat's own error is what makes kafkajs rejoin the group.
  if (!stopping.aborted) leaving.signal.throwIfAborted();
}

function toRecord(message: KafkaMessage, topic: Topic, partition: number): StoredRecord {
  const headers = Object.entries(message.headers ?? {}).map(([name, value]) => [name, String(value ?? "")]);
  return {
    topic,
    key: message.key?.toString() ?? null,
    value: message.value ?? Buffer.alloc(0),
    headers: Object.fromEntries(headers),
    position: `${partition}:${message.offset}`,
    publishedAt: new Date(Math.min(Math.max(Number(message.timestamp), 0), LATEST_MS)).toISOString(),
  };
}
