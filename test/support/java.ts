import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { CACHE, withCacheLock } from "./cache.ts";

/** Options for a JVM that starts fast and leaves the machine to the other tests. */
export const LIGHT_JVM = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xshare:auto"];

/** Kafka 4 and HAPI FHIR 8 both need this. */
const LEAST_VERSION = 17;
const PREFIX = join(CACHE, "jdk");

const run = promisify(execFile);

/** The `java` command of `javaHome`. */
export async function javaCommand(): Promise<string> {
  return join(await javaHome(), "bin/java");
}

/** The machine's own Java, else one from conda-forge where a client for that is installed. */
export async function javaHome(): Promise<string> {
  const home = (await findJava()) ?? (await withCacheLock("jdk", installJava));
  if (home) return home;
  throw new Error(
    `these tests need Java ${LEAST_VERSION} or later: install it (such as openjdk-${LEAST_VERSION}-jdk-headless), ` +
      "or micromamba or conda, with which they fetch it",
  );
}

async function findJava(): Promise<string | undefined> {
  const homes = [process.env.JAVA_HOME, join(PREFIX, "lib/jvm")].flatMap((home) =>
    home ? join(home, "bin/java") : [],
  );
  for (const java of [...homes.filter(existsSync), "java"]) {
    const { stderr } = await run(java, ["-XshowSettings:properties", "-version"]).catch(() => ({ stderr: "" }));
    const version = Number(/java\.specification\.version = (\d+)/.exec(stderr)?.[1]);
    if (version >= LEAST_VERSION) return /java\.home = (.+)/.exec(stderr)?.[1];
  }
  return undefined;
}

async function installJava(): Promise<string | undefined> {
  const create = [
    "create",
    "-y",
    "-p",
    PREFIX,
    "--override-channels",
    "-c",
    "conda-forge",
    `openjdk>=${LEAST_VERSION},<22`,
  ];
  for (const client of ["micromamba", "mamba", "conda"]) {
    if (await findJava()) break;
    await run(client, create).catch((error) => {
      if (error.code !== "ENOENT") throw new Error(`${client} could not fetch Java:\n${error.stderr}`);
    });
  }
  return findJava();
}
