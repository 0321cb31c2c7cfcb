/** The value under the key, which is computed and kept if there is none. */
export function remember<Key, Value>(memory: Map<Key, Value>, key: Key, compute: (key: Key) => Value): Value {
  const known = memory.get(key);
  if (known !== undefined) return known;
  const value = compute(key);
  memory.set(key, value);
  return value;
}

/** Computes the value for each key once. */
export function memoize<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const memory = new Map<Key, Value>();
  return (key) => remember(memory, key, compute);
}

/** Reports use a few thousand words, so this many spares nearly all of the work. */
const MOST_WORDS = 20_000;
const LONGEST_COPIED = 12;

/** V8 keeps a long word as a view of the whole text that it was cut from, which would then stay in memory. */
export function ownCopyOf(word: string): string {
  return word.length > LONGEST_COPIED ? structuredClone(word) : word;
}

/** For a function of words from reports, of which there is no end: it starts afresh when it knows too many. */
export function memoizeWords<Value>(compute: (word: string) => Value): (word: string) => Value {
  const memory = new Map<string, Value>();
  return (word) => {
    const known = memory.get(word);
    if (known !== undefined) return known;
    if (memory.size >= MOST_WORDS) memory.clear();
    const own = ownCopyOf(word);
    const value = compute(own);
    memory.set(own, value);
    return value;
  };
}

/** Gives the very same string for each use of a word, so that every later lookup of it is quick. */
export const lowerCaseOf: (word: string) => string = memoizeWords((word) => word.toLowerCase());
