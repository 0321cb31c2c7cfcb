import { type FastifyInstance, fastify } from "fastify";
import type { Registry } from "prom-client";
import { RadthreadError } from "../../src/error.ts";
import { codeOf } from "../../src/store/database-error.ts";

/** The HTTP server that every form has. It logs no requests, as a URL can hold an accession number. */
export function createHttp(registry: Registry, isReady: () => Promise<boolean>): FastifyInstance {
  const http = fastify();
  http.get("/readyz", async (_, reply) => ((await isReady()) ? "ready\n" : reply.code(503).send("not ready\n")));
  http.get("/metrics", async (_, reply) => reply.type(registry.contentType).send(await registry.metrics()));
  return http;
}

/** Gives the port. */
export async function listen(http: FastifyInstance, host: string, port: number): Promise<number> {
  await http.ready();
  try {
    await http.listen({ host, port });
    const address = http.server.address();
    return address && typeof address === "object" ? address.port : port;
  } catch (cause) {
    const fault = codeOf(cause) === "EADDRINUSE" ? "the port is in use" : codeOf(cause);
    const message = `cannot listen for HTTP on ${host}:${port}: ${fault}; change --http-port or --host`;
    throw new RadthreadError("bad-setting", message, { cause });
  }
}
