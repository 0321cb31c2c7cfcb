import { existsSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
// Workers run the built code.
import { WorkerPool } from "../../dist/services/inference/worker-pool.js";
import { remoteEncoderAt } from "../../services/inference/encoder-socket.ts";
import { readManifest } from "../../src/coref/manifest.ts";
import { packageFile } from "../../src/package-file.ts";
import { reportFromText } from "../../src/report/report.ts";
import { runCommand } from "../support/command.ts";
import { until } from "../support/streams.ts";

const { members } = await readManifest(packageFile("models"));
const MEMBER = members[0].name;
const REPORTS = ["No pneumothorax.", "A left effusion. It is small.", "A 7 mm nodule in the lingula."].map((text) =>
  reportFromText(text),
);

async function startPool(model: object, most = 1, bulkCharacters?: number) {
  const batches: number[] = [];
  const events = { onBatch: (waits: number[]) => batches.push(waits.length) };
  const pool = new WorkerPool({
    model: { members: [MEMBER], threads: 1, ...model },
    queueLimit: 99,
    bulkCharacters,
    events,
  });
  onTestFinished(() => pool.close());
  await pool.start({ least: 1, most });
  const signalFirst = (signal: NodeJS.Signals) => process.kill([...pool.supervisor.serving.keys()][0].pid, signal);
  return { pool, batches, signalFirst };
}

test("on the float path what waits goes as one batch, and apart if that kills its worker, with the same results", async () => {
  const { pool, batches, signalFirst } = await startPool({ precision: "float" });
  const annotateAll = () => REPORTS.map((report) => pool.annotate(report));
  const together = await Promise.all(annotateAll());
  expect(batches.splice(0)).toEqual([1, 2]);

  const calls = annotateAll();
  await calls[0];
  signalFirst("SIGKILL");
  expect(await Promise.all(calls)).toEqual(together);
  expect(batches).toEqual([1, 2, 1, 1]);
});

test("workers share one process for the encoders, which is replaced when it ends, and no report fails", async () => {
  const { pool } = await startPool({ precision: "half" });
  const { supervisor } = pool;
  await supervisor.grow(2);
  const annotateAll = () => Promise.all(REPORTS.map((report) => pool.annotate(report)));
  const before = await annotateAll();
  const { pid } = supervisor.encoders;

  process.kill(pid, "SIGSTOP");
  const during = annotateAll();
  process.kill(pid, "SIGKILL");
  await until(() => !supervisor.isReady);
  expect(await during).toEqual(before);
  await until(() => supervisor.isReady);
  expect(supervisor.encoders.pid).not.toBe(pid);
  expect(supervisor.serving.size).toBe(2);
});

test("a run that fails ends the encoders' process, and a new model gets a process of its own", async () => {
  const { pool } = await startPool({ precision: "half" });
  const first = pool.supervisor.encoders;
  const { pid } = first;
  const outsideTheTable = { ids: [1e6, 1e6, 1e6], tags: [0, 0, 0, 0, 0, 0], bounds: [1, 1], firstSpans: [0, 1] };
  const encode = remoteEncoderAt(first.model.encoderSocket)(members[0].files);
  await expect(encode(outsideTheTable)).rejects.toMatchObject({ code: "bad-model" });
  expect((await pool.annotate(REPORTS[0])).annotation.mentions).toHaveLength(1);
  expect(first.pid).not.toBe(pid);

  await pool.supervisor.swap(undefined);
  await until(() => !existsSync(first.model.encoderSocket));
  expect((await pool.annotate(REPORTS[0])).annotation.mentions).toHaveLength(1);
});

test("bulk work goes in batches that shrink with the backlog, and each report gets what it gets alone", async () => {
  const reports = Array.from({ length: 16 }, (_, at) => reportFromText(`A ${at + 10} mm nodule. It is new.`));
  const [alone, bulk] = [await startPool({}), await startPool({}, 1, 4 * reports[0].text.length)];
  const annotateAll = ({ pool }) => Promise.all(reports.map((report) => pool.annotate(report)));
  expect(await annotateAll(bulk)).toEqual(await annotateAll(alone));
  expect(bulk.batches).toEqual([1, 4, 4, 3, 2, 1, 1]);
  expect(alone.batches).toEqual(reports.map(() => 1));
});

test("a backlog brings another worker, and a cancelled report is left unfinished", async () => {
  const { pool, batches, signalFirst } = await startPool({}, 2);
  const [first] = pool.supervisor.serving.keys();
  const answers: Promise<unknown>[] = [];
  const run = first.run.bind(first);
  first.run = (jobs) => answers[answers.push(run(jobs)) - 1];

  signalFirst("SIGSTOP");
  const caller = new AbortController();
  const long = pool.annotate(reportFromText("No pneumothorax. ".repeat(500)), { signal: caller.signal });
  expect((await pool.annotate(REPORTS[0])).annotation.mentions).toHaveLength(1);
  expect(pool.supervisor.serving.size).toBe(2);
  caller.abort();
  await expect(long).rejects.toMatchObject({ name: "AbortError" });
  signalFirst("SIGCONT");
  await until(() => batches.length === 2);
  expect(await answers[0]).toMatchObject([{ kind: "failed", message: expect.stringContaining("AbortError") }]);
});

test("resolve prints the same, in the same order, from workers as from its own process", async () => {
  const input = Array.from({ length: 40 }, (_, id) => {
    const text = id % 7 === 0 ? `A ${id + 1} mm nodule. No effusion. `.repeat(8) : REPORTS[id % 3].text;
    return id === 20 ? "{" : JSON.stringify({ id, text });
  }).join("\n");
  const resolve = (cores: string) =>
    runCommand(["resolve", "-", "--format", "json", "--members", MEMBER, "--threads", cores], { input });
  const alone = await resolve("1");
  expect(alone.stdout.trimEnd().split("\n")).toHaveLength(39);
  expect(await resolve("2")).toEqual(alone);
});
