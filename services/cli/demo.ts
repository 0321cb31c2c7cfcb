import { readdirSync, readFileSync } from "node:fs";
import { connect, isIPv6 } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import picocolors from "picocolors";
import { z } from "zod";
import { frame } from "../../src/hl7/mllp.ts";
import { formatText } from "../../src/output/text.ts";
import { packageFile } from "../../src/package-file.ts";
import type { Result } from "../../src/pipeline/result.ts";
import { decodeCurrent } from "../../src/stream/records.ts";
import { resultSchema } from "../../src/stream/result-schema.ts";
import type { Stream } from "../../src/stream/stream.ts";

/** The accession numbers of examples/*.hl7 are this and a number. */
const EXAMPLE_ACCESSION = "RADTHREAD-EXAMPLE-";

/** The examples queue behind whatever an earlier run left in the inbox. */
const WAIT_MS = 60_000;
const LOOPBACK_OF: Record<string, string> = { "0.0.0.0": "127.0.0.1", "::": "::1" };

const answer = z.object({ reports: z.array(resultSchema) });

interface Addresses {
  host: string;
  mllpPort: number;
  httpPort: number;
}

/** Sends the examples as a hospital would, and prints what the API then gives for them. */
export async function showExamples({ host: bound, mllpPort, httpPort }: Addresses, signal: AbortSignal): Promise<void> {
  const host = LOOPBACK_OF[bound] ?? bound;
  const name = isIPv6(host) ? `[${host}]` : host;
  const url = `http://${name}:${httpPort}`;
  const files = readdirSync(packageFile("examples")).filter((file) => file.endsWith(".hl7"));
  // What goes wrong on the connection shows as an example that does not come through.
  const socket = connect(mllpPort, host).on("error", () => {});
  try {
    for (const file of files) socket.resume().write(frame(readFileSync(packageFile("examples", file))));
    const deadline = Date.now() + WAIT_MS;
    for (let number = 1; number <= files.length; number++) {
      const accession = EXAMPLE_ACCESSION + number;
      const result = await waitForReport(`${url}/api/reports?accession=${accession}`, deadline, signal);
      const options = { colour: picocolors.isColorSupported, columns: process.stdout.columns };
      console.log(
        result ? formatText(result, options) : `${accession} has not come through; see ${url}/api/messages\n`,
      );
    }
  } finally {
    socket.end();
  }
  console.log(`radthread is running. The reports above are fictional. Send it more:

  MLLP     ${name}:${mllpPort}
  Results  ${url}/api/reports?accession=${EXAMPLE_ACCESSION}1
  Counts   ${url}/api/ledger

A file needs no server: radthread resolve FILE (in a checkout, put npx first). Ctrl-C stops this one.`);
}

async function waitForReport(url: string, deadline: number, signal: AbortSignal): Promise<Result | undefined> {
  for (;;) {
    const result = answer.safeParse(await (await fetch(url)).json()).data?.reports[0];
    if (result || Date.now() > deadline) return result;
    await sleep(100);
    signal.throwIfAborted();
  }
}

/** The stream as delivery sees it. It goes by accession number, so it holds however and whenever an example came in. */
export function withoutExamples(stream: Stream): Stream {
  return {
    publish: (records) => stream.publish(records),
    consume: ({ topic, group, handle }) =>
      stream.consume({
        topic,
        group,
        async handle(record, signal) {
          if (!decodeCurrent(record).result.accession?.startsWith(EXAMPLE_ACCESSION)) await handle(record, signal);
        },
      }),
  };
}
