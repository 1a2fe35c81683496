import js from "@eslint/js";
import globals from "globals";

// Tests run in Node and hand functions to the page and its worker, so all three sets of globals are in use.
export default [
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.node, ...globals.browser, ...globals.worker } } },
];
