import { existsSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { type Manifest, MODEL_FORMAT, readManifest } from "../../src/coref/manifest.ts";
import { loadModel } from "../../src/coref/model.ts";
import type { Term } from "../../src/coref/terms.ts";
import { isInBaseSet } from "../../src/corpus/base-set.ts";
import type { LabelledDocument } from "../../src/corpus/document.ts";
import { RadthreadError } from "../../src/error.ts";
import { hashId } from "../../src/report/report.ts";
import { byPosition, overlaps } from "../../src/report/span.ts";
import { addMemberFiles, scoreMembers, writeManifest } from "./model-folder.ts";
import { type MemberPlan, type Progress, trainMember } from "./train-member.ts";

/** How often an epoch holds a document that is stressed. */
const STRESSED_TIMES = 3;

export interface TrainOptions {
  /** The new model's folder. */
  out: string;
  encoder: string;
  /** A model whose members the new ones go on from, in turn. */
  from?: string;
  /** The ids of documents that are few but matter, such as those of a new style. */
  stressed: ReadonlySet<string>;
  /** One member for each. */
  seeds: number[];
  epochs: number;
  learningRate: number;
  threads: number;
  python: string;
  terms: Term[];
  onProgress(member: string, progress: Progress): void;
}

function hasNestedMentions({ mentions }: LabelledDocument): boolean {
  return mentions
    .toSorted(byPosition)
    .some((mention, at, all) => overlaps(mention, all[at + 1] ?? { start: 0, end: 0 }));
}

async function openParent(folder: string): Promise<{ folder: string; version: string; manifest: Manifest }> {
  const model = await loadModel(folder);
  await model.close();
  return { folder: resolve(folder), version: model.version, manifest: await readManifest(folder) };
}

/** Trains the members side by side on all but the base set, and scores them on that. `out` appears only when whole. */
export async function train(corpus: readonly LabelledDocument[], options: TrainOptions): Promise<Manifest> {
  const { seeds, epochs, learningRate, python, terms } = options;
  const out = resolve(options.out);
  if (existsSync(out))
    throw new RadthreadError("bad-setting", `${options.out} exists: a model is never changed, so name a new folder`);
  const baseSet = corpus.filter(({ id }) => isInBaseSet(id));
  const documents = corpus.filter(({ id }) => !isInBaseSet(id));
  if (!documents.some(({ mentions }) => mentions.length > 0)) {
    throw new RadthreadError("bad-input", "no document outside the base set has a mention to learn from");
  }
  const parent = options.from === undefined ? null : await openParent(options.from);
  const work = `${out}.work`;
  await mkdir(work, { recursive: true }).catch((cause: unknown) => {
    throw new RadthreadError("bad-setting", `${work} cannot be made: name a folder that you may write to`, { cause });
  });

  const plans = seeds.map((seed, at): MemberPlan & { name: string; nested: boolean } => {
    const start = parent?.manifest.members[at % parent.manifest.members.length];
    const name = `seed-${seed}`;
    return {
      name,
      nested: documents.some(hasNestedMentions),
      folder: join(work, name),
      encoder: start?.encoder ?? options.encoder,
      parent: parent && start ? { folder: parent.folder, files: start.files } : null,
      training: { seed, epochs, learningRate },
      documents: documents.flatMap((document) =>
        Array<LabelledDocument>(options.stressed.has(document.id) ? STRESSED_TIMES : 1).fill(document),
      ),
      terms,
      python,
      threads: Math.max(Math.floor(options.threads / seeds.length), 1),
    };
  });
  // A member that fails leaves the others to finish, so that the next run has only that one to do.
  const runs = await Promise.allSettled(
    plans.map((plan) => trainMember(plan, (progress) => options.onProgress(plan.name, progress))),
  );
  for (const run of runs) if (run.status === "rejected") throw run.reason;

  const folder = join(work, "model");
  await rm(folder, { recursive: true, force: true });
  const stressed = documents.filter(({ id }) => options.stressed.has(id)).length;
  const data = { documents: documents.length, baseSet: baseSet.length, stressed, hash: hashId(documents) };
  const manifest: Manifest = {
    format: MODEL_FORMAT,
    parent: parent?.version ?? null,
    data,
    members: [],
    checksums: {},
  };
  for (const { name, encoder, nested, training, ...plan } of plans) {
    const files = await addMemberFiles(plan.folder, folder, manifest.checksums);
    manifest.members.push({ name, encoder, nested, training, files });
  }
  await writeManifest(folder, manifest);
  if (baseSet.length > 0) {
    for (const member of manifest.members) member.scores = await scoreMembers(folder, [member.name], baseSet);
    manifest.scores = await scoreMembers(folder, [], baseSet);
    await writeManifest(folder, manifest);
  }
  await rename(folder, out);
  await rm(work, { recursive: true });
  return manifest;
}
