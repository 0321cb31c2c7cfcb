import { copyFile, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { type FileRole, GRAPH_ROLES, type MemberEntry } from "../../src/coref/manifest.ts";
import { MAX_SPAN_WORDS, SPAN_KINDS } from "../../src/coref/neural/spans.ts";
import { createTokenizer } from "../../src/coref/neural/tokenizer.ts";
import { indexTerms, serializeTerms, type Term } from "../../src/coref/terms.ts";
import type { LabelledDocument } from "../../src/corpus/document.ts";
import { hashId } from "../../src/report/report.ts";
import { writeExamples } from "./examples.ts";
import { runTrainer } from "./python.ts";

/** What a member's work folder holds once it is trained. */
export const MEMBER_FILES: Record<FileRole, string> = {
  embeddings: "embeddings.onnx",
  encoder: "encoder.onnx",
  describer: "describer.onnx",
  linker: "linker.onnx",
  tokenizer: "tokenizer.json",
  config: "config.json",
  terms: "terms.json",
};

const progressSchema = z.object({ step: z.number(), steps: z.number(), losses: z.record(z.string(), z.number()) });
export type Progress = z.infer<typeof progressSchema>;

export interface MemberPlan {
  folder: string;
  encoder: string;
  /** The member to go on from, and its model's folder. */
  parent: { folder: string; files: MemberEntry["files"] } | null;
  training: MemberEntry["training"];
  documents: LabelledDocument[];
  terms: Term[];
  python: string;
  threads: number;
}

/** Empties the folder unless it holds the same work, which then goes on from its checkpoint. */
async function claim({ folder, encoder, parent, training, documents, terms }: MemberPlan): Promise<void> {
  const [file, work] = [join(folder, "work-id"), hashId(encoder, parent, training, documents, terms)];
  if ((await readFile(file, "utf8").catch(() => "")) !== work) await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeFile(file, work);
}

/** Trains one member, and leaves `MEMBER_FILES` in its folder. */
export async function trainMember(plan: MemberPlan, onProgress: (progress: Progress) => void): Promise<void> {
  const { folder, encoder, parent, python, threads } = plan;
  const { seed, epochs, learningRate } = plan.training;
  await claim(plan);
  if (parent) {
    for (const role of ["tokenizer", "config"] as const) {
      await copyFile(join(parent.folder, parent.files[role]), join(folder, MEMBER_FILES[role]));
    }
  } else {
    await runTrainer(python, ["fetch", encoder, folder]);
  }
  await writeFile(join(folder, MEMBER_FILES.terms), serializeTerms(plan.terms));

  const tokenize = await createTokenizer(await readFile(join(folder, MEMBER_FILES.tokenizer), "utf8"));
  const terms = indexTerms(plan.terms);
  for (let epoch = 0; epoch < epochs; epoch++) {
    const path = join(folder, `examples-${epoch}.jsonl`);
    await writeExamples(path, plan.documents, { tokenize, terms, seed: `${seed} ${epoch}` });
  }

  const job = {
    encoder,
    parent: parent && Object.fromEntries(GRAPH_ROLES.map((role) => [role, join(parent.folder, parent.files[role])])),
    seed,
    epochs,
    threads,
    learning_rate: learningRate,
    span_classes: SPAN_KINDS.length + 1,
    span_words: MAX_SPAN_WORDS,
  };
  await writeFile(join(folder, "job.json"), JSON.stringify(job));
  await runTrainer(python, ["train", folder], (line) => {
    if (line.startsWith("{")) onProgress(progressSchema.parse(JSON.parse(line)));
  });
}
