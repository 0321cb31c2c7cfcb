import { groupByKey } from "../group-by-key.ts";

export function distinct<Item>(items: Iterable<Item>): Item[] {
  return [...new Set(items)];
}

/** The items with equal keys, in the order of each key's first item. */
export function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => unknown): Item[][] {
  return [...groupByKey(items, keyOf).values()];
}
