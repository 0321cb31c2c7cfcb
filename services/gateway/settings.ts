import { z } from "zod";

/** A timer holds at most 2³¹ ms, which is 24 days. */
const milliseconds = z.int().min(1).max(2_000_000_000);

export const gatewaySettings = {
  mllpPort: z.int().min(0).max(65_535).default(2575).describe("the port for MLLP; 0 for any free one"),
  mllpMaxConnections: z.int().min(1).default(64).describe("how many MLLP connections are served at once"),
  mllpIdleTimeoutMs: milliseconds
    .default(86_400_000)
    .describe("how long an MLLP connection stays open with no message"),
  mllpStallTimeoutMs: milliseconds.default(60_000).describe("how long a sender may pause in the middle of a message"),
};

export type GatewaySettings = z.output<z.ZodObject<typeof gatewaySettings>>;
