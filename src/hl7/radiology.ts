import {
  IMAGING_DOCUMENTS,
  IMAGING_SERVICES,
  IMAGING_WORDS,
  OTHER_DOCUMENTS,
  OTHER_SERVICES,
  OTHER_TEST_WORDS,
} from "./codes.ts";
import { type FeedProfile, fieldIs } from "./feed-profile.ts";
import { type Order, observationsOf, segmentOf } from "./order.ts";
import { code, value } from "./segment.ts";

/** CPT's radiology codes. */
const IMAGING_PROCEDURE = /^7\d{4}$/;

/** Why an order is not radiology, or null if it is. A lost report is the greater harm, so doubt lets it through. */
export function whyNotRadiology(order: Order, { radiologyFilter }: FeedProfile): string | null {
  if (radiologyFilter === "off") return null;
  if (radiologyFilter !== "auto") {
    const fits = Object.entries(radiologyFilter).some(([path, values]) => fieldIs(order.context, path, values));
    return fits ? null : `the feed's radiologyFilter does not list its ${Object.keys(radiologyFilter).join(" or ")}`;
  }
  const obr = segmentOf(order, "OBR");
  const txa = segmentOf(order, "TXA");
  const service = code(obr, 24);
  const documentType = code(txa, 2);
  if (IMAGING_SERVICES.includes(service) || IMAGING_DOCUMENTS.includes(documentType)) return null;
  if (OTHER_SERVICES.includes(service)) return `OBR-24 is ${service}`;
  if (OTHER_DOCUMENTS.includes(documentType)) return `TXA-2 is ${documentType}`;

  const observations = observationsOf(order);
  const words = [value(obr, 4, 2), value(obr, 4, 5), documentType, value(txa, 2, 2)].join(" ").toLowerCase();
  const named = (list: string[]): boolean => words.split(/[^a-z-]+/).some((word) => list.includes(word));
  if (named(IMAGING_WORDS) || (IMAGING_PROCEDURE.test(code(obr, 4)) && /^C(?:4|PT)/i.test(value(obr, 4, 3))))
    return null;
  if (observations.some((obx) => IMAGING_DOCUMENTS.includes(code(obx, 3)))) return null;
  if (named(OTHER_TEST_WORDS)) return "its name in OBR-4 or TXA-2 is that of another kind of test or note";
  if (segmentOf(order, "SPM")) return "it has a specimen (SPM)";
  const types = observations.map((obx) => code(obx, 2));
  const isMeasured = types.some((type) => type === "NM" || type === "SN");
  return isMeasured && !types.some((type) => ["TX", "FT", "ED"].includes(type)) ? "its results are numbers" : null;
}
