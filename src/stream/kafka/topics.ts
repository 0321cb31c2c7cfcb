import { setTimeout as sleep } from "node:timers/promises";
import type { Admin, ITopicConfig } from "kafkajs";
import { MAX_MESSAGE_BYTES } from "../../hl7/limits.ts";
import { TOPICS, type Topic } from "../stream.ts";

/** For a record's headers and framing. A dead letter gets it twice, as it adds headers to a record that filled a topic. */
const ROOM_BYTES = 1 << 20;
const DAY_MS = 86_400_000;
const LEADER_WAIT_MS = 30_000;

export interface TopicOptions {
  partitions: number;
  /** By default 3, or one for each broker where there are fewer. */
  replicas?: number | undefined;
  retentionDays: number;
}

/** Creates the topics that are missing, and waits until they can be written. It changes no topic that exists. */
export async function createTopics(admin: Admin, options: TopicOptions): Promise<void> {
  try {
    await admin.connect();
    const existing = await admin.listTopics();
    const missing = Object.values(TOPICS).filter((topic) => !existing.includes(topic));
    if (missing.length > 0) {
      const replicas = options.replicas ?? Math.min(3, (await admin.describeCluster()).brokers.length);
      const topics = missing.map((topic) => configOf(topic, { ...options, replicas }));
      // kafkajs's own wait fails on a KRaft broker that has not yet heard of the topic.
      await admin.createTopics({ topics, waitForLeaders: false, timeout: 25_000 });
    }
    await waitForLeaders(admin);
  } finally {
    await admin.disconnect();
  }
}

function configOf(topic: Topic, options: TopicOptions & { replicas: number }): ITopicConfig {
  const config = {
    "max.message.bytes": MAX_MESSAGE_BYTES + ROOM_BYTES * (topic === TOPICS.deadLetters ? 2 : 1),
    "retention.ms": options.retentionDays * DAY_MS,
    "min.insync.replicas": options.replicas > 2 ? 2 : 1,
    // The broker unpacks what other producers compress: kafkajs cannot read snappy, lz4 or zstd.
    "compression.type": "uncompressed",
    // Retention then counts from arrival, even for an old message that its producer stamps with its own time.
    "message.timestamp.type": "LogAppendTime",
  };
  return {
    topic,
    numPartitions: options.partitions,
    replicationFactor: options.replicas,
    configEntries: Object.entries(config).map(([name, value]) => ({ name, value: String(value) })),
  };
}

async function waitForLeaders(admin: Admin): Promise<void> {
  const deadline = Date.now() + LEADER_WAIT_MS;
  for (;;) {
    try {
      const { topics } = await admin.fetchTopicMetadata({ topics: Object.values(TOPICS) });
      const leaderless = topics.find(({ partitions }) => partitions.some(({ leader }) => leader < 0));
      if (!leaderless) return;
      throw new Error(`a partition of ${leaderless.name} has no leader`);
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(200);
    }
  }
}
