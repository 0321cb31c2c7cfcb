import type { AttributeKind } from "../coref/annotation.ts";
import type { Comparison } from "./compare.ts";
import { sum, type Tallies, type Tally, tally } from "./tally.ts";

/** The counts for mentions and, where both corpora have the labels, for presence, change, attributes and entities. */
export function labelTallies(comparison: Comparison): Tallies {
  const { mentions, labels } = comparison;
  const pairs = [...mentions.partners];
  const agreeing = (label: "presence" | "change") =>
    tally(
      sum(pairs, ([truth, guess]) => Number(truth[label] === guess[label])),
      pairs.length,
    );
  const absent = pairs.filter(([truth]) => truth.presence === "absent");
  return {
    mention: tally(pairs.length, mentions.gold.length, mentions.predicted.length),
    ...(labels.includes("presence") && {
      presence: agreeing("presence"),
      falsePresent: tally(
        sum(absent, ([, guess]) => Number(guess.presence === "present")),
        absent.length,
      ),
      entity: wholeEntities(comparison),
    }),
    ...(labels.includes("change") && { change: agreeing("change") }),
    ...(labels.includes("attributes") && {
      site: attributeLinks(comparison, ["site"]),
      size: attributeLinks(comparison, ["size", "prior"]),
    }),
  };
}

/** An entity is right when one predicted entity has exactly its mentions, each with the right presence. */
function wholeEntities({ mentions, chains }: Comparison): Tally {
  const misjudged = new Set<number>();
  for (const [truth, guess] of mentions.partners) if (truth.presence !== guess.presence) misjudged.add(truth.entity);
  const right = sum(chains.gold, ([entity, { size, shared }]) =>
    Number(!misjudged.has(entity) && [...shared].some(([other, count]) => count === size && count === other.size)),
  );
  return tally(right, chains.gold.size, chains.predicted.size);
}

function attributeLinks({ attributes }: Comparison, kinds: readonly AttributeKind[]): Tally {
  const gold = attributes.gold.filter(({ kind }) => kinds.includes(kind));
  const predicted = attributes.predicted.filter(({ kind }) => kinds.includes(kind));
  return tally(
    sum(gold, ({ matched }) => Number(matched)),
    gold.length,
    predicted.length,
  );
}
