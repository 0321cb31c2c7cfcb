import { isIPv6 } from "node:net";
import { promisify } from "node:util";
import { type handleUnaryCall, logVerbosity, Server, ServerCredentials, setLogVerbosity, status } from "@grpc/grpc-js";
import type { Annotator } from "../../src/coref/annotation.ts";
import { type ErrorCode, RadthreadError } from "../../src/error.ts";
import { checkReportLength } from "../../src/report/report.ts";
import type { SectionedText } from "../../src/report/section.ts";
import { indexable } from "../../src/report/span.ts";
import { ANNOTATE } from "../../src/rpc/contract.ts";
import { annotateRequest, annotateResponse } from "../../src/rpc/messages.ts";

const STATUSES: Record<ErrorCode, status> = {
  "bad-input": status.INVALID_ARGUMENT,
  "too-large": status.INVALID_ARGUMENT,
  "bad-setting": status.INTERNAL,
  "bad-model": status.INTERNAL,
  unavailable: status.UNAVAILABLE,
};

export interface GrpcServer {
  grpcPort: number;
  /** Answers the calls in hand, and takes no more. */
  stop(): Promise<void>;
}

/** Serves the annotator as `radthread.v1.InferenceService`. */
export async function serveGrpc(
  annotator: Annotator,
  settings: { host: string; grpcPort: number },
): Promise<GrpcServer> {
  // grpc-js would print its own lines, which are not JSON.
  setLogVerbosity(logVerbosity.NONE);
  const annotate: handleUnaryCall<object, object> = async ({ request }, reply) => {
    try {
      reply(null, annotateResponse.encode(await annotator.annotate(readRequest(request))));
    } catch (error) {
      const known = error instanceof RadthreadError ? error : new RadthreadError("bad-model", "the model failed");
      reply({ code: STATUSES[known.code], details: known.message });
    }
  };
  const server = new Server();
  server.addService({ annotate: ANNOTATE }, { annotate });
  const address = `${isIPv6(settings.host) ? `[${settings.host}]` : settings.host}:${settings.grpcPort}`;
  try {
    const grpcPort = await promisify(server.bindAsync.bind(server))(address, ServerCredentials.createInsecure());
    return { grpcPort, stop: promisify(server.tryShutdown.bind(server)) };
  } catch (cause) {
    const fault = String(cause).includes("EADDRINUSE") ? "the port is in use" : "this machine does not allow it";
    throw new RadthreadError("bad-setting", `cannot listen on ${address}: ${fault}; change --grpc-port or --host`, {
      cause,
    });
  }
}

function readRequest(request: object): SectionedText {
  const { data: document } = annotateRequest.safeParse(request);
  if (!document) throw new RadthreadError("bad-input", "a section has no kind, or one that this service does not know");
  checkReportLength(document.text);
  const edges = [...document.sections.flatMap(({ start, end }) => [start, end]), indexable(document.text).length];
  if (edges.some((edge, index) => edge < (edges[index - 1] ?? 0))) {
    throw new RadthreadError("bad-input", "the sections must be in order, apart, and inside the text");
  }
  return document;
}
