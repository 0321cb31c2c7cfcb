import type { Logger } from "pino";
import { Counter, Gauge, type Registry } from "prom-client";
import { Inbox } from "../../src/stream/inbox.ts";
import { type Stream, TOPICS, type Topic } from "../../src/stream/stream.ts";
import type { Lifetime } from "./serve-lifetime.ts";
import type { Settings } from "./settings.ts";

export interface Context {
  settings: Settings;
  lifetime: Lifetime;
  registry: Registry;
  log: Logger;
}

export async function openInbox({ settings, lifetime, registry, log }: Context, unread: Topic[]): Promise<Stream> {
  const inbox = await Inbox.open(settings.data, { unread, log, onFatal: (error) => lifetime.fail(error) });
  lifetime.add({ stop: () => inbox.close() });
  new Gauge({
    name: "radthread_inbox_records",
    help: "Records in the inbox that are not yet handled",
    labelNames: ["topic"],
    registers: [registry],
    collect() {
      for (const topic of Object.values(TOPICS)) this.set({ topic }, inbox.waiting(topic));
    },
  });
  return metered(inbox, registry);
}

export async function openKafka({ settings, lifetime, registry, log }: Context): Promise<Stream> {
  const { KafkaStream } = await import("../../src/stream/kafka/kafka.ts");
  const kafka = await KafkaStream.open({
    brokers: settings.kafkaBrokers,
    partitions: settings.kafkaPartitions,
    replicas: settings.kafkaReplicas,
    retentionDays: settings.kafkaRetentionDays,
    log,
    onFatal: (error) => lifetime.fail(error),
  });
  lifetime.add({ stop: () => kafka.close() });
  return metered(kafka, registry);
}

function metered(stream: Stream, registry: Registry): Stream {
  const attempts = new Counter({
    name: "radthread_stream_attempts_total",
    help: "Attempts of each consumer group to handle a record",
    labelNames: ["group", "status"],
    registers: [registry],
  });
  return {
    publish: (records) => stream.publish(records),
    consume({ topic, group, handle }) {
      for (const status of ["ok", "failed"]) attempts.inc({ group, status }, 0);
      return stream.consume({
        topic,
        group,
        async handle(record, signal) {
          try {
            await handle(record, signal);
            attempts.inc({ group, status: "ok" });
          } catch (error) {
            attempts.inc({ group, status: "failed" });
            throw error;
          }
        },
      });
    },
  };
}
