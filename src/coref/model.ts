import { availableParallelism } from "node:os";
import { RadthreadError } from "../error.ts";
import { packageFile } from "../package-file.ts";
import { hashId } from "../report/report.ts";
import type { Annotation, Annotator } from "./annotation.ts";
import { type Member, type Networks, openNetworks } from "./networks.ts";
import { annotateBySieve } from "./sieve/sieve.ts";
import { indexTerms, type Term } from "./terms.ts";
import { vote } from "./vote.ts";

const SIEVE = "sieve";
/** The networks are small, so a report has little work to share out. */
const MOST_DEFAULT_THREADS = 4;

/** Members that vote. `annotate` blocks the thread that calls it. */
export interface Model extends Annotator {
  /** A hash of the members' content. */
  version: string;
  close(): Promise<void>;
}

export interface ModelOptions {
  /** How many cores work on one report. */
  threads?: number;
  /** The members that vote, among the manifest's and `sieve`. By default, all of the manifest's. */
  members?: string[];
  /** A lexicon's terms, for the sieve. A network keeps those that it was trained with. */
  terms?: Term[];
}

function sieveMember(terms: Term[] | undefined): Member {
  if (!terms)
    throw new RadthreadError("bad-setting", "the sieve needs the option `terms`, such as loadLexicon().terms");
  const indexed = indexTerms(terms);
  return { content: [SIEVE, terms], annotate: async (document) => annotateBySieve(document, indexed) };
}

/** Loads a model folder, by default the one that ships with radthread. The sieve alone needs none. */
export async function loadModel(folder: string = packageFile("models"), options: ModelOptions = {}): Promise<Model> {
  const { threads = Math.min(availableParallelism(), MOST_DEFAULT_THREADS), members: names = [], terms } = options;
  const needsFolder = names.length === 0 || names.some((name) => name !== SIEVE);
  const networks: Networks | null = needsFolder ? await openNetworks(folder, threads) : null;
  const close = async (): Promise<void> => networks?.close();

  const members: Member[] = [];
  try {
    for (const name of new Set(names.length > 0 ? names : networks?.names)) {
      members.push(networks && name !== SIEVE ? await networks.open(name) : sieveMember(terms));
    }
  } catch (error) {
    await close();
    throw error;
  }
  const version = hashId(members.map(({ content }) => content)).slice(0, 16);
  return {
    version,
    close,
    async annotate(document) {
      const annotations: Annotation[] = [];
      for (const member of members) annotations.push(await member.annotate(document));
      return { model: version, annotation: vote(annotations) };
    },
  };
}
