import kafkajs, { type Kafka, type Producer } from "kafkajs";
import type { Consumer, Stream, StreamOptions, StreamRecord, Subscription, Topic } from "../stream.ts";
import { consumeFromKafka } from "./consume.ts";
import { explainKafkaError } from "./explain.ts";
import { stopIdleTimers } from "./idle-timer.ts";
import { createTopics, type TopicOptions } from "./topics.ts";

/** In full, as NODE_ENV=test changes kafkajs's defaults; and brief, as a sender is waiting for its ACK. */
const RETRY = { retries: 3, initialRetryTime: 200, maxRetryTime: 2000, multiplier: 2, factor: 0.2 };

/** A topic's size limit applies to all that one request sends to a partition, so larger records go alone. */
const REQUEST_BYTES = 1 << 20;

export interface KafkaOptions extends StreamOptions, TopicOptions {
  brokers: string[];
}

/** The stream of the distributed form. */
export class KafkaStream implements Stream {
  readonly #kafka: Kafka;
  readonly #producer: Producer;
  readonly #options: KafkaOptions;

  /** Connects, and creates any topic that is missing. */
  static async open(options: KafkaOptions): Promise<KafkaStream> {
    stopIdleTimers();
    const stream = new KafkaStream(options);
    try {
      await createTopics(stream.#kafka.admin(), options);
      await stream.#producer.connect();
      return stream;
    } catch (error) {
      await stream.close();
      throw explainKafkaError(error, options.brokers);
    }
  }

  private constructor(options: KafkaOptions) {
    this.#options = options;
    this.#kafka = new kafkajs.Kafka({
      clientId: "radthread",
      brokers: options.brokers,
      connectionTimeout: 5000,
      retry: RETRY,
      logLevel: kafkajs.logLevel.WARN,
      logCreator: () => (entry) => options.log.debug({ broker: entry.log.broker }, `kafkajs: ${entry.log.message}`),
    });
    // Not idempotent: after a timeout kafkajs gives the same sequence number to the next record, which the broker
    // then acknowledges and drops. A repeated record does no harm; a dropped one does.
    this.#producer = this.#kafka.producer({
      allowAutoTopicCreation: false,
      createPartitioner: kafkajs.Partitioners.DefaultPartitioner,
    });
  }

  async publish(records: readonly StreamRecord[]): Promise<void> {
    try {
      for (const request of intoRequests(records)) await this.#producer.send({ ...request, acks: -1 });
    } catch (error) {
      throw explainKafkaError(error, this.#options.brokers);
    }
  }

  consume(subscription: Subscription): Promise<Consumer> {
    const { brokers, log, onFatal } = this.#options;
    return consumeFromKafka(this.#kafka, { subscription, publish: this.publish.bind(this), brokers, log, onFatal });
  }

  close(): Promise<void> {
    return this.#producer.disconnect();
  }
}

function intoRequests(records: readonly StreamRecord[]): { topic: Topic; messages: StreamRecord[] }[] {
  const requests: { topic: Topic; messages: StreamRecord[] }[] = [];
  let bytes = 0;
  for (const record of records) {
    const last = requests.at(-1);
    bytes += record.value.length;
    if (last?.topic === record.topic && bytes <= REQUEST_BYTES) {
      last.messages.push(record);
    } else {
      requests.push({ topic: record.topic, messages: [record] });
      bytes = record.value.length;
    }
  }
  return requests;
}
