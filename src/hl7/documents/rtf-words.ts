/** Control words and symbols that stand for text. */
export const RTF_CHARACTERS = new Map(
  Object.entries({
    par: "\n",
    line: "\n",
    page: "\n",
    sect: "\n",
    row: "\n",
    nestrow: "\n",
    "\n": "\n",
    "\r": "\n",
    tab: "\t",
    cell: "\t",
    nestcell: "\t",
    emspace: " ",
    enspace: " ",
    qmspace: " ",
    "~": " ",
    emdash: "—",
    endash: "–",
    _: "-",
    "-": "",
    bullet: "•",
    lquote: "‘",
    rquote: "’",
    ldblquote: "“",
    rdblquote: "”",
    "\\": "\\",
    "{": "{",
    "}": "}",
  }),
);

/** Groups that hold no part of the report. Running heads and feet would land in the middle of a section. */
export const RTF_SKIPPED_GROUPS = new Set(
  `* fonttbl colortbl stylesheet info pict object nonshppict fldinst listtable listoverridetable revtbl rsidtbl filetbl
  generator themedata datastore latentstyles header headerl headerr headerf footer footerl footerr footerf annotation
  pntxta pntxtb nonesttables xe tc`.split(/\s+/),
);

/** No control words, but what follows a backslash that was typed for a slash, as in "right\left". */
export const TYPED_WORDS = new Set(
  "and or no not left right upper lower anterior posterior medial lateral pelvis abdomen atelectasis".split(" "),
);

/** Character formats for text that the author hid or took back. */
export const RTF_HIDING_WORDS = new Set(["v", "deleted", "strike", "striked"]);

/** The Symbol font's characters that matter in a measurement, by their byte. */
export const SYMBOL_FONT = new Map([
  [0x6d, "µ"],
  [0xa3, "≤"],
  [0xb3, "≥"],
  [0xb4, "×"],
  [0xb7, "•"],
  [0xbb, "≈"],
]);
