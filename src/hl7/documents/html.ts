import { checkRawLength } from "./document.ts";

const TOKEN = /<(\/?)([a-z][a-z0-9:]{0,20})(?:[\s/][^<>]*)?>|<!--|<[!?][^<>]*>|[^<]+|</giy;
const LINE_ELEMENTS = /^(?:br|p|div|li|tr|h[1-6]|pre|table|ul|ol|hr)$/;
const HIDDEN_ELEMENTS = /^(?:title|style|script|del|s|strike)$/;

const ENTITIES = new Map(
  Object.entries({
    amp: "&",
    lt: "<",
    gt: ">",
    quot: '"',
    apos: "'",
    nbsp: " ",
    times: "×",
    plusmn: "±",
    deg: "°",
  }).concat(Object.entries({ le: "≤", ge: "≥", micro: "µ", ndash: "–", mdash: "—", rsquo: "’", sup2: "²", sup3: "³" })),
);

/** The text of an HTML document, a line to each block element. */
export function htmlText(html: string): string {
  const tokens = new RegExp(TOKEN);
  let text = "";
  let hiddenBy: string | undefined;
  let isPreformatted = false;
  let isLineOpen = false;
  for (let token = tokens.exec(html); token; token = tokens.exec(html)) {
    const [whole, closes, tag] = token;
    const name = tag?.toLowerCase();
    if (whole === "<!--") {
      const end = html.indexOf("-->", tokens.lastIndex);
      tokens.lastIndex = end < 0 ? html.length : end + 3;
    } else if (hiddenBy) {
      if (closes && name === hiddenBy) hiddenBy = undefined;
    } else if (name) {
      if (!closes && HIDDEN_ELEMENTS.test(name) && !whole.endsWith("/>")) hiddenBy = name;
      if (name === "pre") isPreformatted = !closes;
      if (name === "td" || name === "th") text += " ";
      if (name === "br" || (isLineOpen && LINE_ELEMENTS.test(name))) {
        text += "\n";
        isLineOpen = false;
      }
    } else if (!/^<[!?]/.test(whole) && (isLineOpen || whole.trim() !== "")) {
      text += decodeEntities(isPreformatted ? whole : whole.replace(/\s+/g, " "));
      isLineOpen = true;
    }
    checkRawLength(text.length);
  }
  return text;
}

function decodeEntities(text: string): string {
  return text.replace(/&(?:#(\d{1,6}|x[0-9a-f]{1,5})|(\w{2,8}));/gi, (whole, number?: string, name?: string) =>
    number ? String.fromCodePoint(Number(`0${number}`)) : (ENTITIES.get(name ?? "") ?? whole),
  );
}
