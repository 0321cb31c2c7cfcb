import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { z } from "zod";
import { thisMachine } from "../../services/inference/capacity.ts";
import { fcorefRows, resolveRows, runResolve } from "./model-rows.ts";
import { pipelineRows } from "./pipeline-rows.ts";
import { realReports } from "./reports.ts";
import { type Bench, type Row, tableOf } from "./rows.ts";
import { type Measured, sizingTable } from "./sizing.ts";

/** V8 spends a tenth of a worker's time on compiling until it has seen some hundreds of reports. */
const WARM_UP_REPORTS = 200;
const WARM_UP_PASSES = 4;

const all = realReports();
const { values } = parseArgs({
  options: { reports: { type: "string" }, cores: { type: "string" }, skip: { type: "string", multiple: true } },
});
const count = z.coerce.number().int().min(1);
const { skip, cores, ...options } = z
  .object({
    reports: count
      .min(4)
      .max(all.length - WARM_UP_REPORTS)
      .default(800),
    cores: count.default(thisMachine().cores),
    skip: z.array(z.enum(["fcoref", "pipeline"])).default([]),
  })
  .parse(values);

const reports = all.slice(0, options.reports);
const others = all.slice(-Math.min(WARM_UP_REPORTS, reports.length));
const workload = { reports, warmUp: Array.from({ length: WARM_UP_PASSES }, () => others).flat(), cores };
const run = await runResolve(workload);
const bench: Bench = { ...workload, bare: run.bare };
const rows: Row[] = resolveRows(run);
const measured: Measured = {
  what: "`resolve`",
  reportsPerCoreSecond: reports.length / run.seconds / cores,
  bytesPerResult: run.bytes / reports.length,
};
if (!skip.includes("fcoref")) rows.push(...(await fcorefRows(bench)));
if (!skip.includes("pipeline")) {
  const pipeline = await pipelineRows(bench);
  rows.push(...pipeline.rows);
  measured.what = "MLLP to results";
  measured.reportsPerCoreSecond = pipeline.reportsPerSecond / cores;
}

const characters = Math.round(reports.reduce((sum, { text }) => sum + text.length, 0) / reports.length);
const machine = `${cores} cores of ${cpus()[0]?.model.trim()}, Node ${process.versions.node}`;
console.log(`${reports.length} reports of ${characters} characters on average, on ${machine}.\n`);
console.log(`${tableOf(rows)}\n\n${sizingTable(measured)}`);
if (rows.some(({ holds }) => holds === false)) process.exitCode = 1;
