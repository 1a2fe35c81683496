/* global wasm_bindgen */
// Follows wasm-bindgen's glue in worker.js. The page compiles the module once, and every worker starts from that.
/** @param {MessageEvent<[WebAssembly.Module, "tables" | "analyst"]>} event */
onmessage = ({ data: [module, role] }) => {
  wasm_bindgen.initSync({ module });
  wasm_bindgen[role]();
  Object.assign(self, { role });
  postMessage("ready");
};
