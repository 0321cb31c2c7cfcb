import { execFile } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { readManifest } from "../../src/coref/manifest.ts";
import { isInBaseSet } from "../../src/corpus/base-set.ts";
import { packageFile } from "../../src/package-file.ts";
import { runCommand, startCommand } from "../support/command.ts";
import { pythonTool } from "../support/python.ts";

const run = promisify(execFile);
const scratch = mkdtempSync(join(tmpdir(), "radthread-train-"));
const [corpus, encoder] = [join(scratch, "corpus.txt"), join(scratch, "encoder")];
const ids = Array.from({ length: 180 }, (_, at) => `report-${at}`);
const LONG = { timeout: 900_000 };
let python: string;

/** An untrained encoder that is small enough to learn a toy corpus in seconds. */
const SAVE_ENCODER = `
import sys, torch, transformers
torch.manual_seed(1)
config = transformers.BertConfig(hidden_size=32, num_hidden_layers=1, num_attention_heads=2, intermediate_size=64)
transformers.BertModel(config).save_pretrained(sys.argv[1])
transformers.BertTokenizerFast(tokenizer_file=sys.argv[2]).save_pretrained(sys.argv[1])`;

beforeAll(async () => {
  python = await pythonTool("python");
  const findings = ["nodule", "mass", "cyst", "abscess", "hematoma"];
  const report = (id, at) => {
    const [seen, unseen] = [findings[at % 5], findings[(at + 1 + (at % 3)) % 5]];
    return `### ${id}\nFINDINGS: [A ${seen}|1] in [the liver|1 site]. No [${unseen}|2 no].\nIMPRESSION: [Hepatic ${seen}|1].\n`;
  };
  writeFileSync(corpus, ids.map(report).join("\n"));
  const { members } = await readManifest(packageFile("models"));
  await run(python, ["-c", SAVE_ENCODER, encoder, packageFile("models", members[0].files.tokenizer)]);
}, 1_500_000);
afterAll(() => rmSync(scratch, { recursive: true }));

const train = (out, ...flags) => [
  "train",
  corpus,
  "--out",
  join(scratch, out),
  "--python",
  python,
  "--threads",
  "1",
  ...flags,
];

test("the trainer's own tests pass", LONG, async () => {
  const { stdout } = await run(python, ["-m", "pytest", "-q"], { cwd: packageFile() }).catch((error) => error);
  expect(stdout).toMatch(/^\d+ passed(?:, \d+ warnings?)? in /m);
});

test(
  "training goes on after a kill, gives a model that resolves, and a child starts from its weights",
  LONG,
  async () => {
    const first = train("first", "--encoder", encoder, "--epochs", "8", "--learning-rate", "0.002");
    const killed = startCommand(first);
    await vi.waitUntil(() => /step 100 |radthread: /.test(killed.output.stderr), { timeout: 300_000 });
    await killed.stop();
    expect(existsSync(join(scratch, "first"))).toBe(false);

    const resumed = await runCommand(first);
    expect(resumed).toMatchObject({ status: 0, stderr: expect.not.stringContaining("step 100 ") });
    const manifest = await readManifest(join(scratch, "first"));
    const baseSet = ids.filter(isInBaseSet).length;
    expect(manifest.data).toMatchObject({ documents: ids.length - baseSet, baseSet });
    expect(manifest.scores.conll).toBeGreaterThan(95);

    const input = "FINDINGS: A cyst in the liver. No mass.\nIMPRESSION: Hepatic cyst.";
    const resolved = await runCommand(["resolve", "-", "--format", "json", "--model", join(scratch, "first")], {
      input,
    });
    const result = JSON.parse(resolved.stdout);
    expect(result.mentions.map(({ entity, presence }) => `${entity} ${presence}`)).toEqual([
      "1 present",
      "2 absent",
      "1 present",
    ]);

    // Too little training to learn anything: what the members know, they have from their parent.
    writeFileSync(
      corpus,
      readFileSync(corpus, "utf8")
        .split(/(?=^### )/m)
        .slice(0, 30)
        .join(""),
    );
    const child = await runCommand(
      train("child", "--from", join(scratch, "first"), "--seeds", "2,3", "--epochs", "1", "--stress", corpus),
    );
    expect(child.status).toBe(0);
    const { parent, members, scores, data } = await readManifest(join(scratch, "child"));
    expect(child.stderr).toContain(`of ${Math.ceil((3 * data.documents) / 4)}; loss`);
    expect(parent).toBe(result.model);
    expect(scores.conll).toBeGreaterThan(95);
    expect(members[0].files.embeddings).toBe(members[1].files.embeddings);
    expect(members[0].files.encoder).not.toBe(members[1].files.encoder);
  },
);

test("a Python that is not there, and a folder that is, each get one line", async () => {
  const noPython = await runCommand(train("none", "--python", join(scratch, "python")));
  expect(noPython).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^radthread: .* cannot be run: install .*\n$/),
  });
  const taken = await runCommand(train("encoder"));
  expect(taken).toMatchObject({ status: 1, stderr: expect.stringMatching(/^radthread: .* exists: .*\n$/) });
});
