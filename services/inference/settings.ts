import { z } from "zod";

export const inferenceSettings = {
  grpcPort: z
    .int()
    .min(0)
    .max(65_535)
    .default(50_051)
    .describe("the port of the inference service; 0 for any free one"),
  workers: z.int().min(1).default(1).describe("how many processes run the model"),
};
