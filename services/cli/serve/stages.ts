import type { Annotator } from "../../../src/coref/annotation.ts";
import { type Lexicon, loadLexicon } from "../../../src/observation/lexicon.ts";
import { encodeMessage } from "../../../src/stream/records.ts";
import type { Journal, MeasuredStream, Stream } from "../../../src/stream/stream.ts";
import { startGateway } from "../../gateway/gateway.ts";
import { guardHost } from "../../host/guards.ts";
import { openInbox, openKafka, openKafkaJournal } from "../../host/open-stream.ts";
import type { Host } from "../../host/process.ts";
import { spareCompiler } from "../../inference/compiler.ts";
import { REMOTE_CONCURRENCY } from "../../processor/settings.ts";
import type { Settings } from "../settings/settings.ts";

type Dependencies = { stream: Stream; annotator: Annotator; lexicon: Lexicon };

/** The ports that it opened, besides HTTP's. */
export type Start = (host: Host<Settings>) => Promise<{ mllpPort?: number; grpcPort?: number }>;

/** From the end of the flow to its start, so that the gateway opens last and closes first. */
export const startEverything: Start = async (host) => {
  const lexicon = loadLexicon(host.settings.lexicon);
  const { clearErased, clearingErasures, destinationsOn, inboxReaders } = await import(
    "../../delivery/destinations.ts"
  );
  const stream = clearingErasures(await openInbox(host, inboxReaders(host.settings)), host.settings);
  const { readDueErasures } = await import("../../feedback/erasure-journal.ts");
  // A restored folder may hold an erased patient's report in the inbox or the ledger, which delivery would send at once.
  await clearErased(await readDueErasures(host.settings, lexicon), host.settings);
  const { startInference } = await import("../../inference/inference.ts");
  const annotator = host.lifetime.add(await startInference({ ...host, growsOnDemand: true }));
  if (destinationsOn(host.settings).length > 0) await delivery(host, stream);
  await feedback(host, { stream, annotator, lexicon });
  await processor(host, { stream, annotator, lexicon }, annotator.concurrency);
  return gateway(host, stream);
};

/** Each loads only its own code, which keeps its heap small and its garbage collections short. */
export const SERVICES = {
  async gateway(host) {
    guardHost(host.http, host.settings.allowedHosts);
    return gateway(host, await openKafka(host));
  },
  async processor(host) {
    const lexicon = loadLexicon(host.settings.lexicon);
    const annotator = await callInference(host);
    await processor(host, { stream: await openKafka(host), annotator, lexicon }, REMOTE_CONCURRENCY);
    return {};
  },
  async inference(host) {
    const { grpcCredentials, serveGrpc } = await import("../../inference/grpc-server.ts");
    const { startInference } = await import("../../inference/inference.ts");
    // Settings that cannot work are refused before any worker starts.
    grpcCredentials(host.settings);
    const annotator = host.lifetime.add(await startInference(host));
    const { grpcPort } = host.lifetime.add(await serveGrpc(annotator, host.settings));
    return { grpcPort };
  },
  async feedback(host) {
    const lexicon = loadLexicon(host.settings.lexicon);
    const annotator = await callInference(host);
    const stream = await openKafka(host, { servesWithout: true });
    await feedback(host, { stream, annotator, lexicon, journal: await openKafkaJournal(host) });
    return {};
  },
  async delivery(host) {
    guardHost(host.http, host.settings.allowedHosts);
    await delivery(host, await openKafka(host));
    return {};
  },
} satisfies Record<string, Start>;
export type ServiceName = keyof typeof SERVICES;

async function gateway(host: Host<Settings>, stream: Stream): ReturnType<Start> {
  const started = await startGateway({ ...host, accept: (message) => stream.publish([encodeMessage(message)]) });
  return { mllpPort: host.lifetime.add(started).mllpPort };
}

async function callInference({ settings, lifetime }: Host<Settings>): Promise<Annotator> {
  const { connectInference } = await import("../../../src/rpc/client.ts");
  const annotator = connectInference(settings);
  lifetime.add({ stop: async () => annotator.close() });
  return annotator;
}

async function processor(host: Host<Settings>, dependencies: Dependencies, defaultConcurrency: number): Promise<void> {
  const { settings, lifetime, registry, log } = host;
  const concurrency = settings.processorConcurrency ?? defaultConcurrency;
  const { startProcessor } = await import("../../processor/processor.ts");
  spareCompiler();
  lifetime.add(await startProcessor({ ...dependencies, concurrency, feeds: settings.feeds, registry, log }));
}

async function feedback(host: Host<Settings>, dependencies: Dependencies & { journal?: Journal }): Promise<void> {
  const { startFeedback } = await import("../../feedback/feedback.ts");
  const { servePage } = await import("../../feedback/page.ts");
  host.lifetime.add(await startFeedback({ ...host, ...dependencies }));
  servePage(host.http);
}

async function delivery(host: Host<Settings>, stream: MeasuredStream): Promise<void> {
  const { startDelivery } = await import("../../delivery/delivery.ts");
  host.lifetime.add(await startDelivery({ ...host, stream }));
}
