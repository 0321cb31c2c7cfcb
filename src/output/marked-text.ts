import type { Colors } from "picocolors/types.js";
import type { Result } from "../pipeline/result.ts";
import { quoter } from "../report/span.ts";
import { printable } from "./printable.ts";

/** Without red, which would read as an alarm. */
const CHAIN_COLOURS = ["cyan", "yellow", "magenta", "green", "blueBright"] as const;

export function chainColour(colours: Colors, entity: number): (text: string) => string {
  return colours[CHAIN_COLOURS.at((entity - 1) % CHAIN_COLOURS.length) ?? "cyan"];
}

/** The report with each mention as `[words #entity]`, so that chains can be followed without colour too. */
export function markText({ text, mentions }: Pick<Result, "text" | "mentions">, colours: Colors): string {
  const quote = quoter(text);
  const edges = mentions
    .flatMap((mention) => [
      { at: mention.start, opens: true, mention },
      { at: mention.end, opens: false, mention },
    ])
    .sort(
      (a, b) =>
        a.at - b.at ||
        Number(a.opens) - Number(b.opens) ||
        (a.opens ? b.mention.end - a.mention.end : b.mention.start - a.mention.start),
    );
  const open: Result["mentions"] = [];
  let marked = "";
  let done = 0;
  for (const { at, opens, mention } of edges) {
    const words = printable(quote({ start: done, end: at }));
    const inner = open.at(-1);
    marked += inner && words ? chainColour(colours, inner.entity)(words) : words;
    marked += chainColour(colours, mention.entity)(opens ? "[" : ` #${mention.entity}]`);
    if (opens) open.push(mention);
    else open.splice(open.lastIndexOf(mention), 1);
    done = at;
  }
  return marked + printable(quote({ start: done, end: text.length }));
}
