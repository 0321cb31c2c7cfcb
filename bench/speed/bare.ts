import { type ChildProcess, fork } from "node:child_process";
import { extname } from "node:path";
import { ALLOCATOR_ENV } from "../../services/inference/memory.ts";
import { itemAt } from "../../src/collections.ts";
import type { BareReply, BareRequest } from "./bare-main.ts";
import type { RealReport } from "./reports.ts";
import type { Turn } from "./turns.ts";

const MAIN = new URL(`./bare-main${extname(import.meta.url)}`, import.meta.url);

export interface BareRun {
  /** On all of the cores, as if the work fell evenly on them. */
  reportsPerSecond: number;
  /** What each report took on one core, while the others were busy too. */
  msByReport: number[];
}

export interface Bare {
  turn: Turn;
  /** After the last turn. */
  close(): BareRun;
}

function ask(child: ChildProcess, request: BareRequest): Promise<BareReply> {
  return new Promise((resolve, reject) => {
    const fail = (): void => reject(new Error("a process of the bare baseline ended"));
    child.once("exit", fail).once("message", (reply: BareReply) => {
      child.off("exit", fail);
      resolve(reply);
    });
    child.send(request);
  });
}

/**
 * Bare ONNX Runtime: a process for each core notes every run that the model makes for its share of the reports, and
 * can then make the same runs, on the same sessions, with nothing between them.
 */
export async function openBare(reports: readonly RealReport[], cores: number, members: string[] = []): Promise<Bare> {
  // The allocator is set as a worker's is, which spares ONNX Runtime page faults.
  const env = { ...ALLOCATOR_ENV, ...process.env };
  const shares = Array.from({ length: cores }, () => ({
    child: fork(MAIN, { env }),
    reports: [] as number[],
    length: 0,
  }));
  for (const [at, { text }] of reports.entries()) {
    const lightest = shares.reduce((a, b) => (b.length < a.length ? b : a));
    lightest.reports.push(at);
    lightest.length += text.length;
  }
  await Promise.all(
    shares.map((share) => ask(share.child, { record: share.reports.map((at) => itemAt(reports, at).text), members })),
  );
  const msByReport = reports.map(() => 0);
  return {
    async turn(replayMs) {
      const replayShare = async (share: (typeof shares)[number]): Promise<boolean> => {
        const own = (await ask(share.child, { replayMs })).msByReport;
        for (const [nth, ms] of own?.entries() ?? []) msByReport[itemAt(share.reports, nth)] = ms;
        return own !== null;
      };
      return (await Promise.all(shares.map(replayShare))).every(Boolean);
    },
    close() {
      for (const { child } of shares) child.disconnect();
      const seconds = msByReport.reduce((sum, ms) => sum + ms, 0) / 1000 / cores;
      return { reportsPerSecond: reports.length / seconds, msByReport };
    },
  };
}
