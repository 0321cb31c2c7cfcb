import { rm } from "node:fs/promises";
import { readManifest, readModelFile } from "../../src/coref/manifest.ts";
import { defaultThreads } from "../../src/coref/model.ts";
import type { EncoderInput, EncoderOutput, RunWindow } from "../../src/coref/network/encoder.ts";
import { openModelFiles } from "../../src/coref/network/model-files.ts";
import { precisionOn } from "../../src/coref/runtime/device.ts";
import { packageFile } from "../../src/package-file.ts";
import { type EncoderCall, listenForWindows } from "./encoder-socket.ts";
import type { EncoderModel } from "./worker-messages.ts";

const ONE_WORD: EncoderInput = { ids: [0, 0, 0], tags: [0, 0, 0, 0, 0, 0], bounds: [1, 1], firstSpans: [0, 1] };

/** Holds the model's encoders once, and runs the windows of all the workers in batches. Resolves once each has run. */
export async function serveEncoders(model: EncoderModel): Promise<void> {
  const { folder = packageFile("models"), members, device, encoderSocket } = model;
  const manifest = await readManifest(folder);
  const runtime = { threads: defaultThreads(), device, precision: precisionOn(device, model.precision) };
  const opened = openModelFiles((name) => readModelFile(folder, manifest, name), runtime);
  const encoders = new Map<string, RunWindow>();
  for (const { name, files } of manifest.members) {
    if (members?.length && !members.includes(name)) continue;
    const encoder = await opened.openEncoder(files);
    await encoder(ONE_WORD);
    encoders.set(files.encoder, encoder);
  }

  async function run({ files, input }: EncoderCall): Promise<EncoderOutput> {
    const encoder = encoders.get(files.encoder);
    if (!encoder) throw new TypeError("the encoder is of another model");
    return encoder(input);
  }
  await rm(encoderSocket, { force: true });
  // After some CUDA errors every later run of the process fails, so it ends, and another takes its place.
  await listenForWindows(encoderSocket, (calls) => Promise.all(calls.map(run)).catch(() => process.exit(1)));
}
