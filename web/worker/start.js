/* global wasm_bindgen */
// Follows wasm-bindgen's glue in worker.js. The page compiles the engine once, and both instances start from that.
if ("document" in self) {
  /** @param {WebAssembly.Module} module */
  const startBesidePage = (module) => wasm_bindgen({ module_or_path: module }).then(() => wasm_bindgen.serve);
  Object.assign(self, { startBesidePage });
} else {
  onmessage = (event) => {
    wasm_bindgen.initSync({ module: event.data });
    wasm_bindgen.listen();
  };
}
