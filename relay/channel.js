// The one stream between clawlab and a container: frames on standard input and output.
// A frame is two big-endian 32-bit lengths, a JSON header and a binary body.

/** @typedef {{type: string, id: number, [key: string]: any}} Header */

/**
 * @param {Header} header
 * @param {Buffer} [body]
 */
export function send(header, body = Buffer.alloc(0)) {
  // A lone surrogate is not JSON that the host can read.
  const whole = (/** @type {string} */ _, /** @type {unknown} */ value) =>
    typeof value === "string" ? value.toWellFormed() : value;
  const json = Buffer.from(JSON.stringify(header, whole));
  const lengths = Buffer.alloc(8);
  lengths.writeUInt32BE(json.length, 0);
  lengths.writeUInt32BE(body.length, 4);
  process.stdout.write(Buffer.concat([lengths, json, body]));
}

/** @param {(header: Header, body: Buffer) => void} onFrame */
export function receive(onFrame) {
  /** @type {Buffer[]} */
  let chunks = [];
  let held = 0;
  let wanted = 8;
  process.stdin.on("data", (/** @type {Buffer} */ chunk) => {
    chunks.push(chunk);
    held += chunk.length;
    if (held < wanted) return;
    let data = Buffer.concat(chunks);
    for (;;) {
      wanted = data.length < 8 ? 8 : 8 + data.readUInt32BE(0) + data.readUInt32BE(4);
      if (data.length < wanted) break;
      const bodyAt = 8 + data.readUInt32BE(0);
      onFrame(JSON.parse(data.toString("utf8", 8, bodyAt)), data.subarray(bodyAt, wanted));
      data = data.subarray(wanted);
    }
    chunks = [data];
    held = data.length;
  });
}
