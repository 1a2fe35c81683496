/** What wasm-bindgen's glue defines ahead of start.js. */
declare const wasm_bindgen: {
  (options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  initSync(options: { module: WebAssembly.Module }): unknown;
  listen(): void;
  serve(name: string, json: string): string;
};
