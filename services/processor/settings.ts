import { z } from "zod";

export const processorSettings = {
  inferenceAddress: z
    .string()
    .regex(/^\S+:\d+$/, "expected HOST:PORT")
    .default("127.0.0.1:50051")
    .describe("the HOST:PORT at which the processor calls inference"),
};
