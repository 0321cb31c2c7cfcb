import { execFile, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { javaCommand, LIGHT_JVM } from "./java.ts";
import { classpathOf } from "./maven.ts";
import { PATIENT_SYSTEM } from "./results.ts";

export interface ValidationMessage {
  severity: string;
  where: string;
  message: string;
}

async function javaArguments(source: string): Promise<string[]> {
  const folder = join(import.meta.dirname, "hapi");
  return [...LIGHT_JVM, "-Xmx1g", "-cp", await classpathOf(join(folder, "pom.xml")), join(folder, source)];
}

/** What HAPI's validator says of each resource, from one run of it. */
export async function validate(resources: unknown[]): Promise<ValidationMessage[][]> {
  const folder = mkdtempSync(join(tmpdir(), "radthread-hapi-"));
  const [input, output] = [join(folder, "resources.ndjson"), join(folder, "messages.json")];
  try {
    writeFileSync(input, resources.map((resource) => JSON.stringify(resource)).join("\n"));
    await promisify(execFile)(await javaCommand(), [...(await javaArguments("Validate.java")), input, output]);
    return JSON.parse(readFileSync(output, "utf8"));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export type Hapi = Awaited<ReturnType<typeof startHapi>>;

export async function startHapi() {
  const server = spawn(await javaCommand(), await javaArguments("FhirServer.java"));
  const ended = once(server, "close");
  let output = "";
  const port = await new Promise((resolve, reject) => {
    for (const stream of [server.stdout, server.stderr]) {
      stream.on("data", (text) => {
        output = (output + text).slice(-8000);
        const match = /^port (\d+)\r?\n/m.exec(output);
        if (match) resolve(match[1]);
      });
    }
    void ended.then(() => reject(new Error(`the FHIR server ended as it started:\n${output}`)));
  });
  const origin = `http://127.0.0.1:${port}`;
  const headers = { accept: "application/fhir+json", "content-type": "application/fhir+json" };

  async function transact(bundle: unknown): Promise<number> {
    const response = await fetch(`${origin}/fhir`, { method: "POST", headers, body: JSON.stringify(bundle) });
    await response.arrayBuffer();
    return response.status;
  }

  return {
    origin,
    transact,
    /** The resource at "Type/id", if there is one. */
    async read(path: string) {
      const resource = await (await fetch(`${origin}/fhir/${path}`, { headers })).json();
      return resource.resourceType === "OperationOutcome" ? undefined : resource;
    },
    /** Gives the new Patient's "Patient/id". */
    async addPatient(value: string, system = PATIENT_SYSTEM): Promise<string> {
      const id = randomUUID();
      const resource = { resourceType: "Patient", id, identifier: [{ system, value }] };
      const entry = [{ fullUrl: `urn:uuid:${id}`, resource, request: { method: "PUT", url: `Patient/${id}` } }];
      const status = await transact({ resourceType: "Bundle", type: "transaction", entry });
      if (status !== 200) throw new Error(`the FHIR server answered ${status} to a new patient`);
      return `Patient/${id}`;
    },
    async stop(): Promise<void> {
      server.stdin.end();
      await ended;
    },
  };
}
