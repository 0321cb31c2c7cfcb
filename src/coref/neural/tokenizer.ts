import { Tokenizer } from "tokenizers";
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

/** From the text of a Hugging Face `tokenizer.json`. */
export async function createTokenizer(json: string): Promise<Tokenize> {
  const tokenizer = Tokenizer.fromString(json);
  tokenizer.disablePadding();
  tokenizer.disableTruncation();
  const [open, dash, close] = (await tokenizer.encode("-")).getIds();
  if (open === undefined || dash === undefined || close === undefined) {
    throw new Error("the tokenizer puts no special tokens around a text");
  }
  const cache = new Map<string, number[]>();

  return async (words) => {
    if (cache.size > MAX_CACHED_WORDS) cache.clear();
    const pieces: number[][] = [];
    for (const [at, word] of words.entries()) {
      // Byte-level vocabularies mark a word by the space before it.
      const text = words[at - 1]?.end === word.start ? word.text : ` ${word.text}`;
      let ids = cache.get(text);
      if (!ids) {
        ids = (await tokenizer.encode(text)).getIds().slice(1, -1).slice(0, MAX_PIECES_PER_WORD);
        cache.set(text, ids);
      }
      pieces.push(ids.length > 0 ? ids : [dash]);
    }
    return { pieces, open, close };
  };
}
