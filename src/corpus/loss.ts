import { type Extent, fragmentsOf, type LabelledDocument } from "./document.ts";

/** Told of whatever a format cannot hold or a reader leaves out. `what` is a plural noun phrase, never report text. */
export type OnLoss = (what: string, count: number) => void;

export const ignoreLoss: OnLoss = () => {};

/** Names what only JSON Lines holds. */
export function reportJsonOnly(document: LabelledDocument, onLoss: OnLoss): void {
  for (const field of Object.keys(document.extra ?? {})) onLoss(`values of the field ${JSON.stringify(field)}`, 1);
  const marks = [...document.mentions, ...document.attributes];
  onLoss("agreement figures", marks.filter(({ agreement }) => agreement !== undefined).length);
}

/** The marks that start and end on a visible character, which formats that write words need. */
export function onWords<Mark extends Extent>(marks: readonly Mark[], plain: string, onLoss: OnLoss): Mark[] {
  const kept = marks.filter((mark) =>
    fragmentsOf(mark).every(({ start, end }) => /^\S\S$/.test(plain.charAt(start) + plain.charAt(end - 1))),
  );
  onLoss("marks that start or end with white space", marks.length - kept.length);
  return kept;
}
