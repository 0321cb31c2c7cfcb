import { readFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { readManifest } from "../../../src/coref/manifest.ts";
import { loadModel } from "../../../src/coref/model.ts";
import { inPaddedBatches, oneByOne } from "../../../src/coref/network/encoder.ts";
import { openModelFiles } from "../../../src/coref/network/model-files.ts";
import { firstSpansOf, reachIn } from "../../../src/coref/network/spans.ts";
import { toPassage } from "../../../src/coref/passage.ts";
import { hasCudaProvider } from "../../../src/coref/runtime/device.ts";
import { openGraph } from "../../../src/coref/runtime/graph.ts";
import { toBatchGraph } from "../../../src/coref/runtime/rewrite.ts";
import { readCorpus } from "../../../src/corpus/read-corpus.ts";
import { packageFile } from "../../../src/package-file.ts";
import { reportFromText } from "../../../src/report/report.ts";

const [member] = (await readManifest(packageFile("models"))).members;
const { name, files } = member;
const read = (file: string) => readFileSync(packageFile("models", file));
const modelFiles = openModelFiles(async (file) => read(file), { threads: 1, device: "cpu", precision: "int8" });
const floatBytes = toBatchGraph(read(files.encoder), "float");
const open = (bytes: Uint8Array) => openGraph(bytes, { threads: 1 });
const float = { embeddings: await open(read(files.embeddings)), encoder: await open(floatBytes) };
afterAll(() => Promise.all([modelFiles.close(), float.embeddings.close(), float.encoder.close()]));
const TOKENS = 1024;

async function reportsIn(file: string, count: number) {
  return (await readCorpus([packageFile("corpus", file)])).slice(0, count).map(({ text }) => reportFromText(text));
}
const reports = [...(await reportsIn("chest-xray-terse.txt", 20)), ...(await reportsIn("abdomen-ct.txt", 4))];

const { windowsOf, encoder: int8 } = await modelFiles.openNetwork(member);
const inputsOf = async (passage) =>
  (await windowsOf(passage)).map((window) => ({ ...window, firstSpans: firstSpansOf(reachIn(passage, window)) }));
const windows = (await Promise.all(reports.map(toPassage).map(inputsOf))).flat();
const batched = await Promise.all(windows.map(inPaddedBatches(float, TOKENS)));
const FIRST_AND_LAST = [0, 9, windows.length - 1];

function distance(a: Float32Array, b: Float32Array): number {
  expect(a.length).toBe(b.length);
  const squares = (values: Float32Array) => values.reduce((sum, value) => sum + value * value, 0);
  return Math.sqrt(squares(a.map((value, at) => value - b[at])) / squares(a));
}

test("the float graph has no int8 arithmetic, which CUDA would leave to the CPU", () => {
  const has = (bytes: Uint8Array, op: string) => Buffer.from(bytes).includes(op);
  for (const op of ["MatMulInteger", "DynamicQuantizeLinear"]) {
    expect([has(read(files.encoder), op), has(floatBytes, op)]).toEqual([true, false]);
  }
});

test("it gives the int8 graph's states, but for that graph's rounding", async () => {
  for (const at of FIRST_AND_LAST) {
    expect(distance(batched[at].states, (await int8(windows[at])).states)).toBeLessThan(0.08);
  }
});

test("half precision is nearer to float than int8 is, and as independent of the batch", async () => {
  const half = { ...float, encoder: await open(toBatchGraph(read(files.encoder), "half")) };
  const run = inPaddedBatches(half, TOKENS);
  const [together] = await Promise.all(windows.slice(0, 4).map(run));
  expect(distance(together.states, batched[0].states)).toBeGreaterThan(0);
  expect(distance(together.states, batched[0].states)).toBeLessThan(0.005);
  expect(distance(together.states, (await run(windows[0])).states)).toBe(0);
  await half.encoder.close();
});

test("the first released model has a batch graph too", async () => {
  const folder = packageFile("test", "fixtures", "released", "model-1");
  const mentionsIn = async (precision) => {
    const model = await loadModel(folder, { threads: 1, precision });
    const report = reportFromText("FINDINGS: A nodule in the liver. No mass.\nIMPRESSION: Hepatic nodule.");
    return (await model.annotate(report).finally(model.close)).annotation.mentions;
  };
  expect(await mentionsIn("half")).toHaveLength(3);
  expect(await mentionsIn("half")).toEqual(await mentionsIn("int8"));
});

test("padding changes nothing but the last digits", async () => {
  for (const at of FIRST_AND_LAST) {
    const plain = await oneByOne(float)(windows[at]);
    expect(distance(batched[at].states, plain.states)).toBeLessThan(1e-5);
    expect(distance(batched[at].probabilities, plain.probabilities)).toBeLessThan(1e-5);
  }
});

test("a window's output is the same to the last bit, alone or anywhere in a batch", async () => {
  for (const at of FIRST_AND_LAST) {
    const alone = await inPaddedBatches(float, TOKENS)(windows[at]);
    expect(distance(batched[at].states, alone.states)).toBe(0);
    expect(distance(batched[at].probabilities, alone.probabilities)).toBe(0);
  }
});

test("windows of like length share runs, each within the budget of tokens", async () => {
  const shapes: (readonly number[])[] = [];
  const counting = { ...float.encoder, run: (inputs) => Promise.reject(shapes.push(inputs.mask.dims)) };
  await Promise.allSettled(windows.map(inPaddedBatches({ ...float, encoder: counting }, TOKENS)));
  expect(shapes.length).toBeLessThan(windows.length / 3);
  for (const [rows, length] of shapes) expect(rows * length).toBeLessThanOrEqual(TOKENS);
});

test("the float path finds the mentions and chains that the int8 path does", async () => {
  const said = async (precision: "int8" | "float") => {
    const model = await loadModel(undefined, { members: [name], threads: 1, precision });
    const annotated = await Promise.all(reports.map((report) => model.annotate(report)));
    await model.close();
    return annotated.flatMap(({ annotation: { mentions } }, report) =>
      mentions.map(({ start, end, presence, entity }) => {
        const first = mentions.find((other) => other.entity === entity);
        return `${report} ${start}-${end} ${presence}, in the chain of ${first?.end}`;
      }),
    );
  };
  const [int8, inFloat] = [new Set(await said("int8")), await said("float")];
  expect(int8.size).toBeGreaterThan(100);
  expect((2 * inFloat.filter((mention) => int8.has(mention)).length) / (int8.size + inFloat.length)).toBeGreaterThan(
    0.97,
  );
});

test.skipIf(hasCudaProvider())("without CUDA, `cuda` is an error and `auto` is the CPU", async () => {
  await expect(loadModel(undefined, { device: "cuda" })).rejects.toMatchObject({
    code: "bad-setting",
    message: expect.stringContaining("cuda cannot be used"),
  });
  const onCuda = openModelFiles(async (file) => read(file), { threads: 1, device: "cuda:1", precision: "half" });
  await expect(onCuda.openNetwork(member)).rejects.toThrow(/cuda cannot be used: .*Cuda/);
  const model = await loadModel(undefined, { members: [name], device: "auto" });
  expect(model).toMatchObject({ device: "cpu", precision: "int8" });
  await model.close();
});
