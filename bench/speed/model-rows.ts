import { execFileSync } from "node:child_process";
import { itemAt } from "../../src/collections.ts";
import { readManifest } from "../../src/coref/manifest.ts";
import { packageFile } from "../../src/package-file.ts";
import { percentile } from "../rig/percentile.ts";
import { MAIN } from "../rig/service.ts";
import { type BareRun, openBare } from "./bare.ts";
import { timeFcoref } from "./fcoref.ts";
import { RELEASE, releasedCommand } from "./release.ts";
import { atLeast, atMost, type Bench, type Row } from "./rows.ts";
import { startResolve, type Timed } from "./running-resolve.ts";
import { type Turn, takeTurns } from "./turns.ts";

/** F-coref is slow, so it gets only the last of this many parts of the reports. */
const FCOREF_PARTS = 4;

const STARTS = 15;

type Workload = Omit<Bench, "bare" | "resolvePerSecond">;

interface Contestant {
  turn: Turn;
  /** After the last turn. */
  close(): Promise<Timed & { perSecond: number }>;
}

/** `resolve`, warmed up, and ready to take turns over the reports. */
async function contestant({ reports, warmUp, cores }: Workload, flags: string[], main?: string): Promise<Contestant> {
  const resolve = startResolve(["--threads", String(cores), ...flags], main);
  await resolve.time(warmUp);
  const { turn, timed } = resolve.timeInTurns(reports);
  return { turn, close: () => resolve.close().then(() => ({ ...timed, perSecond: reports.length / timed.seconds })) };
}

function over(measure: string, own: number, other: number, least?: number): Row {
  const detail = `${own.toFixed(1)} and ${other.toFixed(1)} reports/s`;
  return least
    ? atLeast(least, measure, own / other, detail)
    : { measure, result: `${(own / other).toFixed(2)} (${detail})` };
}

export interface ModelRun {
  rows: Row[];
  bare: BareRun;
  resolvePerSecond: number;
  bytesPerResult: number;
}

export async function runModel(workload: Workload): Promise<ModelRun> {
  const { reports, cores } = workload;
  const member = itemAt((await readManifest(packageFile("models"))).members, 0).name;
  const replay = await openBare(reports, cores);
  const memberReplay = await openBare(reports, cores, [member]);
  const running = {
    own: await contestant(workload, []),
    fullVote: await contestant(workload, ["--full-vote"]),
    member: await contestant(workload, ["--members", member]),
    release: await contestant(workload, [], releasedCommand()),
  };
  await takeTurns([replay, memberReplay, ...Object.values(running)].map(({ turn }) => turn));
  const bare = replay.close();
  const { perSecond, bytes } = await running.own.close();
  const released = (await running.release.close()).perSecond;
  const outsideMs = 1000 * cores * (1 / perSecond - 1 / bare.reportsPerSecond);
  const rows = [
    over(`\`resolve\` over that of ${RELEASE}`, perSecond, released, 1.3),
    over("with `--full-vote`, over the same", (await running.fullVote.close()).perSecond, released),
    over("with one member alone, over the same", (await running.member.close()).perSecond, released, 3.5),
    over("that member in bare ONNX Runtime, over the same", memberReplay.close().reportsPerSecond, released),
    over("`resolve` over bare ONNX Runtime", perSecond, bare.reportsPerSecond),
    atMost(4, "a core's milliseconds for each report outside ONNX Runtime", outsideMs, "the difference of those two"),
    startRow(),
  ];
  return { rows, bare, resolvePerSecond: perSecond, bytesPerResult: bytes / reports.length };
}

function startRow(): Row {
  function timed(args: string[]): number {
    const began = performance.now();
    execFileSync(process.execPath, args);
    return performance.now() - began;
  }
  const starts = Array.from({ length: STARTS }, () => ({
    own: timed([MAIN, "--version"]),
    node: timed(["--eval", "0"]),
  }));
  const median = (which: "own" | "node"): number =>
    percentile(
      starts.map((start) => start[which]),
      50,
    );
  const detail = `${median("own").toFixed(0)} and ${median("node").toFixed(0)} ms`;
  return atMost(4, "the time of `radthread --version` over that of bare Node", median("own") / median("node"), detail);
}

export async function fcorefRow(workload: Workload): Promise<Row> {
  const { reports, warmUp, cores } = workload;
  const some = reports.slice(-Math.ceil(reports.length / FCOREF_PARTS));
  const own = await contestant({ ...workload, reports: some }, []);
  await takeTurns([own.turn]);
  const { perSecond } = await own.close();
  const peer = timeFcoref(some, warmUp.slice(0, 8), cores);
  const name = `F-coref (${Math.round(peer.parameters / 1e6)} million parameters, ${peer.weights})`;
  return over(`\`resolve\` over ${name}`, perSecond, some.length / peer.seconds, 3.5);
}

/** A GPU needs far more reports than a core to stay busy, so they go round under new ids. */
export async function runGpu(workload: Workload, device: string): Promise<{ row: Row; perSecond: number }> {
  const rounds = Array.from({ length: workload.cores }, (_, round) =>
    workload.reports.map(({ id, text }) => ({ id: `${id}-${round}`, text })),
  );
  const many = { ...workload, reports: rounds.flat(), warmUp: rounds.flat() };
  async function perSecondOn(flags: string[]): Promise<number> {
    const own = await contestant(many, flags);
    await takeTurns([own.turn]);
    return (await own.close()).perSecond;
  }
  const perSecond = await perSecondOn(["--device", device]);
  const measure = `\`resolve\` on ${device} with ${workload.cores} cores, over those cores alone`;
  return { row: over(measure, perSecond, await perSecondOn([]), 4), perSecond };
}
