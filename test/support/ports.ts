import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";

/** Listens on a free loopback port, and hangs up on whoever connects. */
export async function holdPort() {
  const server = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  return { port, release: async () => void (await once(server.close(), "close")) };
}

/** For a server that must know its port before it starts. */
export async function freePort(): Promise<number> {
  const { port, release } = await holdPort();
  await release();
  return port;
}
