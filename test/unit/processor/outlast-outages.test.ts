import { expect, test, vi } from "vitest";
import { outlastOutages } from "../../../services/processor/outlast-outages.ts";
import { type ErrorCode, RadthreadError } from "../../../src/error.ts";

vi.mock("../../../src/stream/pause.ts", () => ({
  pauseAfter: async (_: number, signal: AbortSignal) => signal.throwIfAborted(),
}));

const REPORT = { text: "report", sections: [] };
const ANSWER = { model: "m", annotation: { mentions: [], attributes: [] } };

/** Annotates the report with a model that fails whenever `failure` gives a code. */
function annotate(
  failure: (call: { isReport: boolean; calls: number }) => ErrorCode | false,
  signal = new AbortController().signal,
) {
  let calls = 0;
  const flaky = {
    async annotate({ text }: { text: string }) {
      const code = failure({ isReport: text === REPORT.text, calls: ++calls });
      if (code) throw new RadthreadError(code, code);
      return ANSWER;
    },
  };
  return outlastOutages(flaky, { signal, onFailure() {} }).annotate(REPORT);
}

test.each<ErrorCode>(["unavailable", "bad-model"])(
  "a good report outlasts a long run of %s for every call",
  async (code) => {
    expect(await annotate(({ calls }) => calls < 500 && code)).toBe(ANSWER);
  },
);

test("a good report outlasts a service that goes down again each time it has come up", async () => {
  expect(await annotate(({ isReport, calls }) => isReport && calls < 16 && "unavailable")).toBe(ANSWER);
});

test.each<ErrorCode>(["unavailable", "bad-model"])("a report that alone always gets %s is given up", async (code) => {
  await expect(annotate(({ isReport }) => isReport && code)).rejects.toMatchObject({
    code: "bad-input",
    cause: { code },
  });
});

test("a stop ends the wait", async () => {
  await expect(annotate(() => "unavailable", AbortSignal.abort())).rejects.toMatchObject({ name: "AbortError" });
});
