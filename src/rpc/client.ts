import { Client, credentials, type ServiceError, status } from "@grpc/grpc-js";
import type { Annotated, Annotator } from "../coref/annotation.ts";
import { RadthreadError } from "../error.ts";
import type { SectionedText } from "../report/section.ts";
import { ANNOTATE } from "./contract.ts";
import { annotateRequest, annotateResponse } from "./messages.ts";

const CHANNEL = {
  // Report text goes to the configured address alone, whatever proxy the environment names.
  "grpc.enable_http_proxy": 0,
  "grpc.max_reconnect_backoff_ms": 5000,
  // Pings tell a frozen service from a slow report, so that a call needs no deadline.
  "grpc.keepalive_time_ms": 30_000,
  // An annotation of the longest report can pass gRPC's usual 4 MB.
  "grpc.max_receive_message_length": 32 << 20,
};

/** The model behind the inference service. It connects on the first call, and again after any outage. */
export class RemoteAnnotator implements Annotator {
  readonly #address: string;
  readonly #client: Client;

  constructor(address: string) {
    this.#address = address;
    this.#client = new Client(address, credentials.createInsecure(), CHANNEL);
  }

  async annotate({ text, sections }: SectionedText): Promise<Annotated> {
    // UTF-8 cannot carry half of a surrogate pair. This puts one U+FFFD for it, so that offsets stay as they are.
    const request = annotateRequest.encode({ text: Buffer.from(text).toString(), sections });
    const response = await new Promise((resolve, reject) => {
      const { path, requestSerialize, responseDeserialize } = ANNOTATE;
      this.#client.makeUnaryRequest(path, requestSerialize, responseDeserialize, request, (error, value) =>
        error ? reject(this.#explain(error)) : resolve(value),
      );
    });
    return annotateResponse.parse(response);
  }

  close(): void {
    this.#client.close();
  }

  #explain(cause: ServiceError): RadthreadError {
    const { code, details } = cause;
    if (code === status.INVALID_ARGUMENT) return new RadthreadError("bad-input", details, { cause });
    if (code === status.INTERNAL) return new RadthreadError("bad-model", details, { cause });
    return new RadthreadError("unavailable", `inference at ${this.#address} is unavailable (${status[code]})`, {
      cause,
    });
  }
}
