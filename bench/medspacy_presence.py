"""Prints medspaCy's presence for the labelled mentions of JSON Lines documents, in the form of `resolve --format json`.

usage: gzip -dc LABELLED.jsonl.gz | python bench/medspacy_presence.py

It is given each mention, or each `span`, and has only to judge it with ConText's default rules.
"""

import json
import sys

import medspacy
from loguru import logger

logger.remove()
nlp = medspacy.load(medspacy_enable=["medspacy_tokenizer", "medspacy_pyrush"])
context = nlp.add_pipe("medspacy_context", config={"input_span_type": "group"})

for line in sys.stdin:
    document = json.loads(line)
    given = [(m["start"], m["end"]) for m in document.get("mentions", [])] or filter(None, [document.get("span")])
    with nlp.select_pipes(disable="medspacy_context"):
        parsed = nlp(document["text"])
    spans = {(start, end): parsed.char_span(start, end, "FINDING", alignment_mode="expand") for start, end in given}
    parsed.spans["medspacy_spans"] = list(spans.values())
    context(parsed)

    mentions = []
    for entity, ((start, end), span) in enumerate(spans.items(), start=1):
        hedged = span._.is_uncertain or span._.is_hypothetical
        presence = "absent" if span._.is_negated else "uncertain" if hedged else "present"
        mentions.append(
            {"start": start, "end": end, "entity": entity, "kind": "finding", "presence": presence, "change": None}
        )
    print(json.dumps({"id": document["id"], "text": document["text"], "mentions": mentions, "attributes": []}))
