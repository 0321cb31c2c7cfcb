import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import type { Result } from "../../src/pipeline/result.ts";
import { until } from "./streams.ts";

/** A file of test/fixtures/hl7. The prefix goes before its accession numbers, to make it another report. */
export function hl7Case(file: string, prefix = ""): Buffer {
  const text = readFileSync(join(import.meta.dirname, "../fixtures/hl7", file), "latin1");
  return Buffer.from(text.replaceAll("|CT71", `|${prefix}CT71`), "latin1");
}

export function framed(message: Buffer): Buffer {
  return Buffer.concat([Buffer.of(0x0b), message, Buffer.of(0x1c, 0x0d)]);
}

/** Makes each write apart on one connection, and gives MSA-1 and MSA-2 of the first `count` acknowledgements. */
export async function writeForAcks(port: number, writes: Buffer[], count: number) {
  const socket = connect({ host: "127.0.0.1", port, noDelay: true }).setEncoding("latin1");
  let answer = "";
  socket.on("data", (text) => {
    answer += text;
  });
  const acks = () => [...answer.matchAll(/\rMSA(.)(\w\w)(?:\1(\w*))?/g)].map(([, , code, id]) => ({ code, id }));
  try {
    await once(socket, "connect");
    for (const bytes of writes) {
      socket.write(bytes);
      await sleep(20);
    }
    await until(() => answer.endsWith("\x1c\r") && acks().length >= count);
    return acks();
  } finally {
    socket.destroy();
  }
}

/** Sends the messages over MLLP, and gives the code of each one's acknowledgement. */
export async function sendMessages(port: number, ...messages: Buffer[]) {
  return (await writeForAcks(port, messages.map(framed), messages.length)).map(({ code }) => code);
}

/** What 01-obx-per-line.hl7 says. */
export function expectNoduleAndNoEffusion({ observations, mentions }: Result): void {
  const nodules = observations.filter(({ name }) => name.includes("nodule"));
  expect(nodules).toMatchObject([
    { presence: "present", site: "right upper lobe", laterality: "right", sizeMm: [7], priorSizeMm: [5] },
  ]);
  expect(mentions.filter(({ entity }) => entity === nodules[0]?.entity)).toHaveLength(4);
  expect(observations.filter(({ name }) => name.includes("effusion"))).toMatchObject([{ presence: "absent" }]);
}
