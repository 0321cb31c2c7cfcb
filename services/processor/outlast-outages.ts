import type { Annotator } from "../../src/coref/annotation.ts";
import { RadthreadError } from "../../src/error.ts";
import type { SectionedText } from "../../src/report/section.ts";
import { pauseAfter } from "../../src/stream/pause.ts";

const PROBE_TEXT = "There is a nodule in the left lower lobe. It is stable.";
const PROBE: SectionedText = { text: PROBE_TEXT, sections: [{ kind: "findings", start: 0, end: PROBE_TEXT.length }] };

/**
 * How often a report may fail, each time between two probes that work, before it is taken for the cause.
 * No answer at all is nearly always an outage, but a report might bring down the whole service each time.
 */
const MOST_FAILURES = { answered: 3, unanswered: 10 };

interface Waiting {
  signal: AbortSignal;
  onFailure(error: unknown): void;
}

/**
 * An annotator that waits out any outage. It fails only for a report that fails again and again while a known-good
 * probe works, or when the signal aborts.
 */
export function outlastOutages(annotator: Annotator, waiting: Waiting): Annotator {
  return {
    async annotate(document) {
      const failures = { answered: 0, unanswered: 0 };
      for (let tries = 1; ; tries++) {
        try {
          return await annotator.annotate(document);
        } catch (error) {
          waiting.onFailure(error);
          await pauseAfter(tries, waiting.signal);
          await waitForProbe(annotator, waiting);
          const kind = error instanceof RadthreadError && error.code === "unavailable" ? "unanswered" : "answered";
          // No probe came before the first try, so its failure says nothing of the report.
          if (tries > 1 && ++failures[kind] === MOST_FAILURES[kind]) throw givenUp(error);
        }
      }
    },
  };
}

async function waitForProbe(annotator: Annotator, { signal, onFailure }: Waiting): Promise<void> {
  for (let failures = 1; ; failures++) {
    try {
      await annotator.annotate(PROBE);
      return;
    } catch (error) {
      onFailure(error);
      await pauseAfter(failures, signal);
    }
  }
}

function givenUp(cause: unknown): RadthreadError {
  const fault = cause instanceof RadthreadError ? `: ${cause.message}` : "";
  return new RadthreadError("bad-input", `inference works on others but keeps failing on this report${fault}`, {
    cause,
  });
}
