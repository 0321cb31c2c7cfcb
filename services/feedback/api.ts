import type { FastifyError, FastifyInstance } from "fastify";
import type { Logger } from "pino";
import { z } from "zod";
import { RadthreadError } from "../../src/error.ts";
import { OUTCOMES } from "../../src/store/messages.ts";
import type { Store } from "../../src/store/store.ts";

const DEFAULT_LIMIT = 50;
/** Bounds the memory of one answer, which holds whole reports. */
const MAX_LIMIT = 200;

const text = z.string("must be given once").min(1, "must not be empty");

function wholeNumber(least: number, most: number) {
  const message = `must be a whole number from ${least} to ${most}`;
  return text.regex(/^\d+$/, message).transform(Number).pipe(z.number(message).min(least, message).max(most, message));
}

const page = {
  limit: wholeNumber(1, MAX_LIMIT).default(DEFAULT_LIMIT),
  offset: wholeNumber(0, 1_000_000_000).default(0),
};
const reportQuery = z.strictObject({ accession: text.optional(), ...page });
const messageQuery = z.strictObject({
  outcome: z.enum(OUTCOMES, `must be one of ${OUTCOMES.join(", ")}`).optional(),
  reason: text.optional(),
  ...page,
});

export function addApi(http: FastifyInstance, store: Store, log: Logger): void {
  async function routes(api: FastifyInstance): Promise<void> {
    api.addHook("onRequest", async (_, reply) => {
      reply.headers({ "cache-control": "no-store", "x-content-type-options": "nosniff" });
    });
    api.get("/reports", async ({ query }) => ({ reports: await store.findReports(readQuery(reportQuery, query)) }));
    api.get("/messages", async ({ query }) => ({ messages: await store.findMessages(readQuery(messageQuery, query)) }));
    api.get("/ledger", ({ query }) => {
      readQuery(z.strictObject({}), query);
      return store.readLedger();
    });
    api.setNotFoundHandler((_, reply) => reply.code(404).send({ error: "there is no such route" }));
    api.setErrorHandler<FastifyError | RadthreadError>((error, request, reply) => {
      const answer = answerTo(error);
      if (answer.status >= 500) log.error({ route: request.routeOptions.url, code: error.code }, answer.error);
      return reply.code(answer.status).send({ error: answer.error });
    });
  }
  // Fastify's own log lines hold the URL, and a query string holds patient data.
  http.register(routes, { prefix: "/api", logLevel: "silent" });
}

/** A misspelt parameter is refused: to ignore it would answer with other patients' reports. */
function readQuery<Schema extends z.ZodObject>(schema: Schema, query: unknown): z.output<Schema> {
  const read = schema.safeParse(query);
  if (read.success) return read.data;
  const [issue] = read.error.issues;
  const known = Object.keys(schema.shape).join(", ") || "none";
  const message = issue?.path[0]
    ? `${String(issue.path[0])} ${issue.message}`
    : `unknown parameter; this route takes ${known}`;
  throw new RadthreadError("bad-input", message);
}

function answerTo(error: FastifyError | RadthreadError): { status: number; error: string } {
  if (error instanceof RadthreadError) return { status: error.code === "bad-input" ? 400 : 503, error: error.message };
  const status = error.statusCode ?? 500;
  return { status, error: status < 500 ? "the request cannot be read" : `the request failed with a ${error.name}` };
}
