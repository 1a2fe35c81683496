// The servers that tests talk to. Each listens on a free loopback port.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
export const DIST = process.env.TIEOUT_DIST ?? join(ROOT, "dist");

const SUB_PATH = "/some/sub-path/";
/** @type {Record<string, string>} */
const TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/**
 * @param {import("node:http").RequestListener} listener
 * @returns {Promise<{origin: string, close: () => void}>}
 */
export async function listen(listener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { origin: `http://127.0.0.1:${port}`, close: () => server.close().closeAllConnections() };
}

/**
 * The built site under a sub-path, with no special headers. A test may replace `read` to serve other contents.
 * @returns {Promise<{url: string, origin: string, read: (file: string) => Promise<string | Buffer>, close: () => void}>}
 */
export async function serveSite() {
  const server = await listen(async (request, response) => {
    const path = new URL(request.url ?? "", server.origin).pathname;
    const file = path.slice(SUB_PATH.length) || "index.html";
    const body = path.startsWith(SUB_PATH) && (await site.read(file).catch(() => undefined));
    if (body) response.writeHead(200, { "content-type": TYPES[extname(file)] ?? "text/plain" }).end(body);
    else response.writeHead(404).end();
  });
  /** @type {(file: string) => Promise<string | Buffer>} */
  const read = (file) => readFile(join(DIST, file));
  const site = { ...server, url: server.origin + SUB_PATH, read };
  return site;
}

/**
 * @typedef {{path: string, authorization: string | undefined, body: string}} Received
 * @typedef {(question: string, body: string) => unknown} Script What the model replies: an object, or raw text.
 */

/**
 * An OpenAI-compatible endpoint on another origin than the site's, so that CORS is real.
 * @param {Script} script
 * @param {{cors?: boolean, key?: string}} [options]
 * @returns {Promise<{url: string, origin: string, received: Received[], close: () => void}>}
 */
export async function serveModel(script, { cors = true, key } = {}) {
  /** @type {Received[]} */
  const received = [];
  const server = await listen(async (request, response) => {
    if (cors) {
      response.setHeader("access-control-allow-origin", request.headers.origin ?? "*");
      response.setHeader("access-control-allow-headers", "authorization, content-type");
    }
    if (request.method === "OPTIONS") return void response.writeHead(204).end();
    const [body, { authorization }] = [await text(request), request.headers];
    received.push({ path: request.url ?? "", authorization, body });
    /** @type {(status: number, json: unknown) => void} */
    const send = (status, json) => void response.writeHead(status).end(JSON.stringify(json));
    if (key && authorization !== `Bearer ${key}`) return send(401, { error: { message: `Bad key: ${authorization}` } });
    if (request.url === "/v1/models") return send(200, { data: [{ id: "scripted" }, { id: "other" }] });
    /** @type {{model: string, messages: {role: string, content: string}[]}} */
    const { model, messages } = JSON.parse(body || "{}");
    if (!["scripted", "other"].includes(model))
      return send(404, { error: { message: `The model ${model} does not exist` } });
    const asked = messages.find(({ role }) => role === "user")?.content ?? "";
    const reply = await script(/^Question: (.*)/m.exec(asked)?.[1] ?? "", body);
    const content = typeof reply === "string" ? reply : JSON.stringify(reply);
    send(200, {
      choices: [{ message: { role: "assistant", content }, finish_reason: "stop" }],
      usage: { prompt_tokens: 900, completion_tokens: 40 },
    });
  });
  return { ...server, url: `${server.origin}/v1`, received };
}
