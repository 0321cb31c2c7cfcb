import { InferenceSession, Tensor } from "onnxruntime-node";
import type { Device } from "./device.ts";

/** An ONNX graph whose outputs are all float tensors. */
export interface Graph {
  inputs: readonly string[];
  /** Gives a function from an output's name to its values. It blocks the thread while it runs. */
  run(inputs: Record<string, Tensor>): Promise<(output: string) => Float32Array>;
  close(): Promise<void>;
}

export interface GraphOptions {
  threads: number;
  device?: Device;
  /** Keep what the largest run needed for the next. Without it, graphs reuse each other's memory. */
  keepsMemory?: boolean;
}

export async function openGraph(bytes: Uint8Array, options: GraphOptions): Promise<Graph> {
  const { threads, device = "cpu", keepsMemory = false } = options;
  const session = await InferenceSession.create(bytes, {
    executionProviders: [device === "cpu" ? device : { name: "cuda", deviceId: Number(device.split(":")[1] ?? 0) }],
    intraOpNumThreads: threads,
    logSeverityLevel: 3,
    enableCpuMemArena: keepsMemory,
    // It plans and keeps a block for each shape of input, and hardly two reports have the same.
    enableMemPattern: false,
    // Each graph has its own pool, and one that spins while it waits takes the cores from the next.
    extra: { session: { intra_op: { allow_spinning: "0" } } },
  });
  return {
    inputs: session.inputNames,
    async run(inputs) {
      const outputs = await session.run(inputs);
      return (name) => {
        const values = outputs[name]?.data;
        if (values instanceof Float32Array) return values;
        throw new TypeError(`the graph has no float output "${name}"`);
      };
    },
    close: () => session.release(),
  };
}

/** A tensor of whole numbers. */
export function longs(values: readonly number[] | Uint8Array | Int32Array, shape: number[]): Tensor {
  // Each as its low and its high half: a BigInt for each of a long report's features is slow to make.
  const halves = new Int32Array(2 * values.length);
  halves.set(values);
  for (let at = values.length - 1; at >= 0; at--) {
    const value = halves[at] ?? 0;
    halves[2 * at] = value;
    halves[2 * at + 1] = value >> 31;
  }
  return new Tensor("int64", new BigInt64Array(halves.buffer), shape);
}

/** A tensor with these leading dimensions, and a last one that takes up the rest. */
export function floats(values: Float32Array, leading: number[]): Tensor {
  return new Tensor("float32", values, [...leading, leading.reduce((left, size) => left / size, values.length)]);
}
