/* global wasm_bindgen */
// Follows wasm-bindgen's glue in worker.js. The page compiles the engine once and sends it as the first message, so a
// new worker starts at once. The engine's `main` then takes over `onmessage`.
self.onmessage = (event) => wasm_bindgen.initSync({ module: event.data });
