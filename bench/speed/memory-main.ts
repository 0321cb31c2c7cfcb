import { parseArgs } from "node:util";
import { z } from "zod";
import { memoryRows } from "./memory.ts";
import { realReports } from "./reports.ts";
import { tableOf } from "./rows.ts";

const { values } = parseArgs({ options: { messages: { type: "string" }, workers: { type: "string" } } });
const count = z.coerce.number().int().min(1);
const { messages, workers } = z.object({ messages: count.default(50_000), workers: count.default(2) }).parse(values);
const rows = await memoryRows(realReports(), messages, workers);
console.log(tableOf(rows));
if (rows.some(({ holds }) => holds === false)) process.exitCode = 1;
