import { execFile } from "node:child_process";
import { createHash, randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { CACHE, withCacheLock } from "./cache.ts";
import { javaHome, LIGHT_JVM } from "./java.ts";

const MAVEN_VERSION = "3.9.9";
const MAVEN_ARCHIVE = `https://repo.maven.apache.org/maven2/org/apache/maven/apache-maven/${MAVEN_VERSION}/apache-maven-${MAVEN_VERSION}-bin.tar.gz`;
const BUILD_CLASSPATH = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:build-classpath";

const run = promisify(execFile);

/** The classpath of a pom's dependencies, fetched into .cache/ on first use. */
export async function classpathOf(pomFile: string): Promise<string> {
  const saved = join(
    CACHE,
    `classpath-${createHash("sha256").update(readFileSync(pomFile)).digest("hex").slice(0, 16)}`,
  );
  const isFetched = () => existsSync(saved) && readFileSync(saved, "utf8").split(delimiter).every(existsSync);
  if (!isFetched()) {
    const env = {
      ...process.env,
      JAVA_HOME: await javaHome(),
      MAVEN_OPTS: `${LIGHT_JVM.join(" ")} ${process.env.MAVEN_OPTS ?? ""}`,
    };
    await withCacheLock("maven", async () => {
      if (isFetched()) return;
      const places = [`-Dmaven.repo.local=${join(CACHE, "maven-repository")}`, `-Dmdep.outputFile=${saved}.part`];
      await run(await maven(env), ["-B", "-q", "-f", pomFile, ...places, BUILD_CLASSPATH], { env }).catch((error) => {
        throw new Error(`Maven could not fetch the dependencies of ${pomFile}:\n${error.stdout || error.message}`);
      });
      renameSync(`${saved}.part`, saved);
    });
  }
  return readFileSync(saved, "utf8");
}

/** The machine's own Maven, else one from Maven Central. */
async function maven(env: NodeJS.ProcessEnv): Promise<string> {
  const folder = join(CACHE, `apache-maven-${MAVEN_VERSION}`);
  if (existsSync(folder)) return join(folder, "bin/mvn");
  if (await run("mvn", ["--version"], { env }).catch(() => false)) return "mvn";
  const part = `${folder}.${randomUUID()}`;
  try {
    const archive = await download(MAVEN_ARCHIVE);
    const checksum = String(await download(`${MAVEN_ARCHIVE}.sha1`));
    if (!checksum.startsWith(createHash("sha1").update(archive).digest("hex"))) throw new Error("wrong checksum");
    mkdirSync(part);
    writeFileSync(join(part, "maven.tar.gz"), archive);
    await run("tar", ["-xzf", "maven.tar.gz"], { cwd: part });
    renameSync(join(part, `apache-maven-${MAVEN_VERSION}`), folder);
    return join(folder, "bin/mvn");
  } catch (cause) {
    throw new Error(`these tests need Maven: mvn is not installed, and ${MAVEN_ARCHIVE} could not be had`, { cause });
  } finally {
    rmSync(part, { recursive: true, force: true });
  }
}

async function download(url: string): Promise<Buffer> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return Buffer.from(await response.arrayBuffer());
}
