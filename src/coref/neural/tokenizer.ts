import { Tokenizer } from "tokenizers";
import { itemAt } from "../../item-at.ts";
import { memoizeWords, ownCopyOf } from "../../memoize.ts";
import type { Word } from "./passage.ts";

/** Real words have fewer; the cap keeps a run of garbage from filling a window. */
const MAX_PIECES_PER_WORD = 12;
/** Reports use a few thousand words, so a bounded cache spares nearly every native call. */
const MAX_CACHED_WORDS = 50_000;

export interface Tokens {
  /** Each word's token ids: at least one. */
  pieces: number[][];
  /** The ids that open and close a window. */
  open: number;
  close: number;
}

export type Tokenize = (words: readonly Word[]) => Promise<Tokens>;

const spaced = memoizeWords((word) => ` ${word}`);

/** From the text of a Hugging Face `tokenizer.json`. */
export async function createTokenizer(json: string): Promise<Tokenize> {
  const tokenizer = Tokenizer.fromString(json);
  tokenizer.disablePadding();
  tokenizer.disableTruncation();
  const [open, dash, close] = (await tokenizer.encode("-")).getIds();
  if (open === undefined || dash === undefined || close === undefined) {
    throw new Error("the tokenizer puts no special tokens around a text");
  }
  let cache = new Map<string, number[]>();

  return async (words) => {
    // It is replaced, not cleared, as other passages may be waiting for their words.
    if (cache.size > MAX_CACHED_WORDS) cache = new Map();
    const known = cache;
    // Byte-level vocabularies mark a word by the space before it.
    const texts = words.map(({ start, text }, at) => (at > 0 && words[at - 1]?.end === start ? text : spaced(text)));
    const unknown = [...new Set(texts.filter((text) => !known.has(text)))];
    // In one call, as each is a trip to another thread.
    const encodings = unknown.length > 0 ? await tokenizer.encodeBatch(unknown, { addSpecialTokens: false }) : [];
    for (const [at, encoding] of encodings.entries()) {
      const ids = encoding.getIds().slice(0, MAX_PIECES_PER_WORD);
      known.set(ownCopyOf(itemAt(unknown, at)), ids.length > 0 ? ids : [dash]);
    }
    return { pieces: texts.map((text) => known.get(text) ?? [dash]), open, close };
  };
}
