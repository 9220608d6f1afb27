// Preloaded into the gateway. Node writes its compile cache only on exit, unless asked.

process.on("SIGURG", () => {
  require("node:module").flushCompileCache();
  require("node:fs").writeFileSync("/tmp/node-compile-cache/flushed", "");
});
