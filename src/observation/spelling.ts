/** Parts of words as the lexicon writes them, with their British forms. */
const BRITISH: [RegExp, string][] = [
  [/hem(?=[ao])/g, "haem"],
  [/(?<=isch|\ban|hyper|olig)emi(?=[ac])/g, "aemi"],
  [/edema/g, "oedema"],
  [/gastroesophag/g, "gastro-esophag"],
  [/esophag/g, "oesophag"],
  [/\bfe(?=c(?:al|es))/g, "fae"],
  [/(?<=\b|ileo)ce(?=c(?:al|um))/g, "cae"],
  [/\bceliac/g, "coeliac"],
  [/cele\b/g, "coele"],
  [/tumor\b/g, "tumour"],
  [/(?<=goit|calib)er\b/g, "re"],
  [/\bfet(?=al|us)/g, "foet"],
  [/gynec/g, "gynaec"],
  [/orthoped/g, "orthopaed"],
  [/pheo/g, "phaeo"],
  [/leuko/g, "leuco"],
  [/\bgray\b/g, "grey"],
  [/\bdisk\b/g, "disc"],
  [/iz(?=ation|ed|ing)/g, "is"],
];

/** The phrase, and its British spelling where it has one. */
export function spellings(phrase: string): string[] {
  const british = BRITISH.reduce((text, [american, form]) => text.replace(american, form), phrase);
  return british === phrase ? [phrase] : [phrase, british];
}
