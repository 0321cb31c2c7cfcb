import { execFile, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { Kafka, logLevel } from "kafkajs";
import { dockerAnswers } from "./docker.ts";
import { javaCommand, LIGHT_JVM } from "./java.ts";
import { classpathOf } from "./maven.ts";
import { freePort } from "./ports.ts";

const IMAGE = "confluentinc/cp-kafka:8.0.0";

export interface Broker {
  /** HOST:PORT */
  address: string;
  stop(): Promise<void>;
}

/** One real Kafka broker: in a container where a Docker engine answers, else from Maven's artifacts. */
export async function startKafka(): Promise<Broker> {
  return (await dockerAnswers()) ? startContainer() : startFromMaven();
}

async function startContainer(): Promise<Broker> {
  const { KafkaContainer } = await import("@testcontainers/kafka");
  const container = await new KafkaContainer(IMAGE)
    .withKraft()
    .start()
    .catch((cause) => Promise.reject(new Error(`Docker could not run ${IMAGE}`, { cause })));
  return {
    address: `${container.getHost()}:${container.getMappedPort(9093)}`,
    stop: async () => void (await container.stop()),
  };
}

async function startFromMaven(): Promise<Broker> {
  const env = { ...process.env, CLASSPATH: await classpathOf(join(import.meta.dirname, "kafka-pom.xml")) };
  const java = await javaCommand();
  const folder = mkdtempSync(join(tmpdir(), "radthread-kafka-"));
  const [address, controller] = [`127.0.0.1:${await freePort()}`, `127.0.0.1:${await freePort()}`];
  const config = join(folder, "server.properties");
  writeFileSync(config, properties({ address, controller, folder }));
  const jvm = [...LIGHT_JVM, "-Xmx640m"];
  const format = ["format", `--cluster-id=${randomBytes(16).toString("base64url")}`, "--config", config];
  await promisify(execFile)(java, [...jvm, "kafka.tools.StorageTool", ...format], { env });

  const broker = spawn(java, [...jvm, "kafka.Kafka", config], { env, stdio: ["ignore", "pipe", "pipe"] });
  const kill = () => broker.kill("SIGKILL");
  process.once("exit", kill);
  const ended = once(broker, "close").finally(() => rmSync(folder, { recursive: true, force: true }));
  let output = "";
  for (const stream of [broker.stdout, broker.stderr]) {
    stream.on("data", (text) => {
      output = (output + text).slice(-4000);
    });
  }
  while (!(await answers(address))) {
    if (broker.exitCode !== null || broker.signalCode) throw new Error(`Kafka ended as it started:\n${output}`);
    await sleep(500);
  }
  return {
    address,
    async stop() {
      kill();
      await ended;
    },
  };
}

async function answers(address: string): Promise<boolean> {
  const admin = new Kafka({ brokers: [address], logLevel: logLevel.NOTHING, retry: { retries: 0 } }).admin();
  try {
    await admin.connect();
    return (await admin.describeCluster()).brokers.length > 0;
  } catch {
    return false;
  } finally {
    await admin.disconnect();
  }
}

function properties({ address, controller, folder }: Record<string, string>): string {
  return `
process.roles=broker,controller
node.id=1
controller.quorum.voters=1@${controller}
controller.listener.names=CONTROLLER
listeners=PLAINTEXT://${address},CONTROLLER://${controller}
log.dirs=${folder}/log
offsets.topic.replication.factor=1
offsets.topic.num.partitions=1
group.initial.rebalance.delay.ms=0
auto.create.topics.enable=false
log.cleaner.dedupe.buffer.size=2097152
num.io.threads=2
num.network.threads=1
`;
}
