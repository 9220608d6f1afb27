// A client of the OpenClaw gateway's WebSocket protocol. It runs here because the gateway grants
// an operator's scopes only to a signed device on its own loopback.

import crypto from "node:crypto";

const CLIENT = { id: "gateway-client", mode: "backend", version: "1", platform: "linux" };
const SCOPES = ["operator.admin", "operator.read", "operator.write"];

const device = crypto.generateKeyPairSync("ed25519");
const publicKey = String(device.publicKey.export({ format: "jwk" }).x);
const deviceId = crypto.hash("sha256", Buffer.from(publicKey, "base64url"));

/** @typedef {{ok: boolean, payload?: any, error?: {code?: string, message?: string}}} Answer */
/** @typedef {(method: string, params: unknown) => Promise<Answer>} Call */

/**
 * @param {string} token
 * @param {string} nonce
 */
function greeting(token, nonce) {
  const role = "operator";
  const signedAt = Date.now();
  const text = ["v2", deviceId, CLIENT.id, CLIENT.mode, role, SCOPES, signedAt, token, nonce].join("|");
  const signature = crypto.sign(null, Buffer.from(text), device.privateKey).toString("base64url");
  return {
    minProtocol: 3,
    maxProtocol: 4,
    client: CLIENT,
    role,
    scopes: SCOPES,
    auth: { token },
    device: { id: deviceId, publicKey, signedAt, nonce, signature },
  };
}

/**
 * Resolves to nothing while the gateway is not ready, and rejects if it refuses this client.
 * @param {number} port
 * @param {string} token
 * @returns {Promise<Call | undefined>}
 */
export function connect(port, token) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}`);
  /** @type {Map<string, (answer: Answer) => void>} */
  const waiting = new Map();
  /** @type {Answer} */
  const closed = { ok: false, error: { code: "CLOSED", message: "the gateway closed the connection" } };

  /** @type {Call} */
  const call = (method, params) =>
    new Promise((resolve) => {
      if (socket.readyState !== WebSocket.OPEN) return resolve(closed);
      const id = crypto.randomUUID();
      waiting.set(id, resolve);
      socket.send(JSON.stringify({ type: "req", id, method, params }));
    });

  return new Promise((resolve, reject) => {
    socket.onerror = socket.onclose = () => {
      for (const answer of waiting.values()) answer(closed);
      resolve(undefined);
    };
    socket.onmessage = async ({ data }) => {
      const frame = JSON.parse(data);
      // A turn is answered twice: when it is accepted, and when it ends.
      if (frame.type === "res" && frame.payload?.status !== "accepted") {
        waiting.get(frame.id)?.({ ok: frame.ok, payload: frame.payload, error: frame.error });
        waiting.delete(frame.id);
      } else if (frame.event === "connect.challenge") {
        const { ok, error } = await call("connect", greeting(token, frame.payload.nonce));
        if (ok) return resolve(call);
        socket.close();
        if (["UNAVAILABLE", "CLOSED"].includes(String(error?.code))) resolve(undefined);
        else reject(new Error(`the gateway refused the connection: ${error?.message}`));
      }
    };
  });
}
