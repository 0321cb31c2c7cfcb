import { request } from "node:http";
import { expect, test, vi } from "vitest";
import { startTestGateway } from "../../support/gateway.ts";
import { caseBytes, read } from "../../support/hl7.ts";

function post({ url }, body: Buffer | undefined, { query = "", headers = {} } = {}) {
  return fetch(`${url}/api/hl7${query}`, { method: "POST", body, headers });
}

test.each([
  {},
  ...["text/plain", "application/json", "application/x-www-form-urlencoded"].map((type) => ({ "content-type": type })),
])("a message posted with %j is stored byte for byte and acknowledged", async (headers) => {
  const gateway = await startTestGateway();
  const response = await post(gateway, caseBytes("20"), { headers });
  expect([response.status, await response.text()]).toEqual([200, expect.stringContaining("\rMSA|AA|M710200\r")]);
  expect(gateway.stored).toMatchObject([{ bytes: caseBytes("20"), feed: "default", backfill: false }]);
});

test("a batch gets a verdict for each message, and the status of the worst", async () => {
  const body = Buffer.concat(["01", "38", "41"].map(caseBytes));
  const response = await post(await startTestGateway(), body, { headers: { accept: "application/json" } });
  expect(response.status).toBe(422);
  expect((await response.json()).messages).toMatchObject([
    { outcome: "accepted" },
    { outcome: "skipped", reason: "other-message-type" },
    { outcome: "rejected", reason: "no-patient-id", field: "PID-3" },
  ]);
});

test("a request or a profile may name the feed and mark backfill", async () => {
  const gateway = await startTestGateway({ feeds: { default: {}, archive: { backfill: true } } });
  for (const query of ["?backfill=true", "?feed=archive"]) await post(gateway, caseBytes("01"), { query });
  expect(gateway.stored).toMatchObject([
    { feed: "default", backfill: true },
    { feed: "archive", backfill: true },
  ]);
});

test.each(["?feed=nobody", "?backfil=true", "?backfill=perhaps"])(
  "%s is refused before anything is stored",
  async (query) => {
    const gateway = await startTestGateway();
    expect((await post(gateway, caseBytes("01"), { query })).status).toBe(400);
    expect(gateway.stored).toEqual([]);
  },
);

test.each([{ origin: "https://page.example" }, { origin: "null" }, { "sec-fetch-site": "cross-site" }])(
  "a request from a web page, with %j, is refused",
  async (headers) => {
    const gateway = await startTestGateway();
    expect((await post(gateway, caseBytes("01"), { headers })).status).toBe(403);
    expect(gateway.stored).toEqual([]);
  },
);

test("an empty body and an oversize one are refused, and each has its outcome", async () => {
  const gateway = await startTestGateway();
  expect((await post(gateway, undefined)).status).toBe(422);
  expect((await post(gateway, Buffer.concat([caseBytes("01")], 33 * 1024 * 1024))).status).toBe(413);
  const intakes = await Promise.all(gateway.stored.map(({ bytes }) => read(bytes)));
  expect(intakes.map(({ reason }) => reason)).toEqual(["not-hl7", "message-too-large"]);
});

test("a body that stops half-way is never a report", async () => {
  const gateway = await startTestGateway({ mllpStallTimeoutMs: 200 });
  const unfinished = request(`${gateway.url}/api/hl7`, { method: "POST" }).on("error", () => {});
  unfinished.write(caseBytes("01").subarray(0, 900));
  await vi.waitFor(() => expect(gateway.stored).toHaveLength(1), { timeout: 60_000 });
  expect(await read(gateway.stored[0].bytes)).toMatchObject({ reason: "incomplete-message" });
});

test("a write that fails is 503 with a negative ACK", async () => {
  const gateway = await startTestGateway({ write: () => Promise.reject(new Error("disk full")) });
  const response = await post(gateway, caseBytes("01"));
  expect([response.status, await response.text()]).toEqual([503, expect.stringContaining("\rMSA|AR|M710010|")]);
});
