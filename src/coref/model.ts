import { availableParallelism } from "node:os";
import { RadthreadError } from "../error.ts";
import { packageFile } from "../package-file.ts";
import type { SectionedText } from "../report/section.ts";
import type { Annotation, Annotator } from "./annotation.ts";
import { type MemberEntry, modelError, readManifest, readModelFile, versionOf } from "./manifest.ts";
import { type Graph, openGraph } from "./neural/graph.ts";
import { annotateByNetwork } from "./neural/member.ts";
import { toPassage } from "./neural/passage.ts";
import { createTokenizer } from "./neural/tokenizer.ts";
import { indexTerms, parseTerms } from "./terms.ts";
import { vote } from "./vote.ts";

/** Members that vote. `annotate` blocks the thread that calls it. */
export interface Model extends Annotator {
  /** A hash of the members' content. */
  version: string;
  close(): Promise<void>;
}

export interface ModelOptions {
  /** For one report. More than four gain nothing on networks this small. */
  threads?: number;
  /** The names of the members that vote, among the manifest's and `sieve`. By default, all of the manifest's. */
  members?: string[];
}

type Member = (document: SectionedText) => Promise<Annotation>;

/** Opens each file once, however many members name it. */
function once<Value>(open: (name: string) => Promise<Value>): (name: string) => Promise<Value> {
  const opened = new Map<string, Promise<Value>>();
  return (name) => {
    const value = opened.get(name) ?? open(name);
    opened.set(name, value);
    return value;
  };
}

/** Loads a model folder, by default the one that ships with radthread. */
export async function loadModel(folder: string = packageFile("models"), options: ModelOptions = {}): Promise<Model> {
  const { threads = Math.min(availableParallelism(), 4) } = options;
  const manifest = await readManifest(folder);
  const names = manifest.members.map((member) => member.name);
  const chosen = (options.members?.length ? options.members : names).map((name) => {
    const entry = manifest.members.find((member) => member.name === name);
    if (entry) return entry;
    throw new RadthreadError("bad-setting", `there is no member "${name}"; choose among ${names.join(", ")}`);
  });

  const graphs: Graph[] = [];
  const close = async (): Promise<void> => {
    for (const graph of graphs.splice(0)) await graph.close();
  };
  const read = (name: string): Promise<Buffer> => readModelFile(folder, manifest, name);
  const termsIn = once(async (name) => indexTerms(parseTerms(String(await read(name)))));
  const tokenizerIn = once(async (name) => createTokenizer(String(await read(name))));
  const graphIn = once(async (name) => {
    const graph = await openGraph(await read(name), threads);
    graphs.push(graph);
    return graph;
  });
  async function openMember({ files, nested }: MemberEntry): Promise<Member> {
    const network = {
      nested,
      terms: await termsIn(files.terms),
      tokenize: await tokenizerIn(files.tokenizer),
      embeddings: await graphIn(files.embeddings),
      encoder: await graphIn(files.encoder),
      describer: await graphIn(files.describer),
      linker: await graphIn(files.linker),
    };
    return (document) => annotateByNetwork(network, toPassage(document));
  }

  const members: Member[] = [];
  try {
    for (const entry of chosen) members.push(await openMember(entry));
  } catch (cause) {
    await close();
    throw cause instanceof RadthreadError ? cause : modelError(folder, "one of its files is not of its kind", cause);
  }
  const version = versionOf(manifest, chosen);
  return {
    version,
    close,
    async annotate(document) {
      const annotations: Annotation[] = [];
      for (const member of members) annotations.push(await member(document));
      return { model: version, annotation: vote(annotations) };
    },
  };
}
