/** What wasm-bindgen's glue defines ahead of start.js. */
declare const wasm_bindgen: {
  initSync(options: { module: WebAssembly.Module }): unknown;
  tables(): void;
  analyst(): void;
};
