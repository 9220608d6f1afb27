// Carries connections made to the container's loopback to services on the host.

import { once } from "node:events";
import net from "node:net";

import { send } from "./channel.js";

/** @type {Map<number, net.Socket>} */
const sockets = new Map();
let nextId = 0;

/**
 * Each connection to `port` (0 for any free one) opens a stream to the host's `service`.
 * @param {{port: number, service: string, target?: string, single?: boolean}} args
 */
export async function listen({ port, service, target, single }) {
  const server = net.createServer({ allowHalfOpen: true, noDelay: true }, (socket) => {
    if (single) server.close();
    const id = nextId++;
    sockets.set(id, socket);
    send({ type: "open", id, service, target });
    socket.on("data", (/** @type {Buffer} */ data) => {
      send({ type: "data", id }, data);
      if (process.stdout.writableNeedDrain) {
        socket.pause();
        process.stdout.once("drain", () => socket.resume());
      }
    });
    socket.on("end", () => send({ type: "end", id }));
    socket.on("error", () => socket.destroy());
    socket.on("close", () => {
      sockets.delete(id);
      send({ type: "close", id });
    });
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return /** @type {net.AddressInfo} */ (server.address()).port;
}

/**
 * @param {import("./channel.js").Header} header
 * @param {Buffer} body
 */
export function onStreamFrame({ type, id }, body) {
  const socket = sockets.get(id);
  if (type === "data") socket?.write(body);
  else if (type === "end") socket?.end();
  else socket?.destroySoon();
}
