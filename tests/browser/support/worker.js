// The built tables worker on its own, in a page that has nothing else to do.
import { words } from "./words.js";

/**
 * @typedef {{Ok?: any, Err?: {kind: string, message: string}}} Reply A Rust `Result`, as serde writes it.
 * @typedef {(request: unknown, contents?: string) => Promise<Reply>} Send `contents` is the request's file in base64.
 */

/**
 * A crash is a reply of the kind "crash", after which the worker is of no more use.
 * @param {import("playwright-core").Page} page
 * @param {string} siteUrl
 * @returns {Promise<Send>}
 */
export async function startWorker(page, siteUrl) {
  await page.goto(`${siteUrl}config.json`);
  const worker = await spawnWorker(page);
  /** @type {(request: unknown, contents: string) => Promise<any>} */
  const post = (request, contents) =>
    worker.evaluate(
      (worker, { request, contents }) =>
        new Promise((resolve) => {
          /** @type {(key: string, value: any) => unknown} Tells whole numbers apart, since they compare exactly. */
          const revive = (key, value) => (key === "Integer" ? BigInt(value) : value);
          worker.onmessage = ({ data }) => resolve(JSON.parse(data.Replied, revive));
          worker.onerror = ({ message }) => resolve({ Err: { kind: "crash", message } });
          const file = new Blob([Uint8Array.from(atob(contents), (byte) => byte.charCodeAt(0))]);
          worker.postMessage([{ Request: JSON.stringify({ Ok: request }) }, [file]]);
        }),
      { request, contents },
    );
  return async (request, contents = "") => {
    const reply = await post(request, contents);
    return reply.Err?.message.code ? { Err: { ...reply.Err, message: words(reply.Err.message) } } : reply;
  };
}

/**
 * @param {import("playwright-core").Page} page At an address beside the site's index.html.
 * @returns {Promise<import("playwright-core").JSHandle<Worker>>}
 */
export function spawnWorker(page) {
  return page.evaluateHandle(async () => {
    const folder = /release-[\d-]+/.exec(await (await fetch("index.html")).text());
    const worker = new Worker(`${folder}/worker.js`);
    worker.postMessage([await WebAssembly.compileStreaming(fetch(`${folder}/tieout-worker_bg.wasm`)), "tables"]);
    await new Promise((ready, fail) => Object.assign(worker, { onmessage: ready, onerror: fail }));
    return worker;
  });
}
