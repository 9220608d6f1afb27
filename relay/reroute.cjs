// Preloaded into Node programs under `network: public`. OpenClaw's `web_fetch` looks names up and
// connects by itself, ignoring HTTP_PROXY, and the container has neither a name server nor a route.

const dns = require("node:dns");
const http = require("node:http");
const net = require("node:net");
const { text } = require("node:stream/consumers");

const PROXY = String(process.env.http_proxy);

/** @param {string | undefined} host */
const isLocal = (host) => !host || /^(localhost|openclaw|127\..*|::1?|0\.0\.0\.0)$/.test(host);

/**
 * A loopback port whose next connection leads to the host's `service`.
 * @param {string} service
 * @param {string} target
 * @returns {Promise<number>}
 */
function door(service, target) {
  return new Promise((resolve, reject) => {
    http
      .get(`${PROXY}/${service}/${target}`, { agent: false }, (reply) => resolve(text(reply).then(Number)))
      .on("error", reject);
  });
}

const lookup = dns.promises.lookup;
dns.promises.lookup = /** @type {any} */ (
  async (/** @type {string} */ host, /** @type {any} */ options) => {
    if (isLocal(host) || net.isIP(host)) return lookup(host, options);
    const lines = await text(net.connect(await door("resolve", host), "127.0.0.1"));
    const found = lines
      .split("\n")
      .filter(Boolean)
      .map((address) => ({ address, family: net.isIP(address) }));
    if (found.length === 0) throw Object.assign(new Error(`getaddrinfo ENOTFOUND ${host}`), { code: "ENOTFOUND" });
    return options?.all ? found : found[0];
  }
);
require("node:module").syncBuiltinESMExports();

const connect = net.Socket.prototype.connect;
net.Socket.prototype.connect = function (/** @type {any[]} */ ...args) {
  // `net.connect` passes its arguments on as one array.
  const [options, onConnect] = Array.isArray(args[0]) ? args[0] : args;
  if (typeof options !== "object" || options.path || isLocal(options.host)) {
    return Reflect.apply(connect, this, args);
  }
  const host = net.isIPv6(options.host) ? `[${options.host}]` : options.host;
  // While this is set, writes wait for the connection.
  Object.assign(this, { connecting: true });
  door("connect", `${host}:${options.port}`).then(
    (port) => this.destroyed || Reflect.apply(connect, this, [{ host: "127.0.0.1", port }, onConnect]),
    (error) => this.destroy(error),
  );
  return this;
};
