import { RadthreadError } from "../../error.ts";

/** One line for an error of kafkajs, whose messages name brokers and faults but never quote a record. */
export function explainKafkaError(error: unknown, brokers: readonly string[]): RadthreadError {
  if (error instanceof RadthreadError) return error;
  const cause = rootOf(error);
  const fault = (cause instanceof Error ? cause.message : "no answer").replace(/\s+/g, " ").trim();
  const isTooLarge = cause instanceof Error && "type" in cause && cause.type === "MESSAGE_TOO_LARGE";
  return isTooLarge
    ? new RadthreadError("too-large", "a record is larger than its Kafka topic's max.message.bytes", { cause })
    : new RadthreadError("unavailable", `cannot use Kafka at ${brokers.join(",")}: ${fault}`, { cause });
}

function rootOf(error: unknown): unknown {
  if (!(error instanceof Error)) return error;
  const inner: unknown = "errors" in error && Array.isArray(error.errors) ? error.errors[0] : error.cause;
  return inner ? rootOf(inner) : error;
}
