// A person at the built site. Tests find things as that person would, by role and name.
import assert from "node:assert/strict";
import { buffer } from "node:stream/consumers";
import { after } from "node:test";
import { launchChromium } from "./chromium.js";
import { serveModel, serveSite } from "./servers.js";

/**
 * @typedef {import("playwright-core").Locator} Locator
 * @typedef {import("playwright-core").Page} Page
 * @typedef {import("node:test").TestContext} TestContext
 * @typedef {{status: string | null, text: string, card: Locator}} Answer
 */

/** @type {Promise<import("playwright-core").Browser> | undefined} */
let launching;
after(async () => (await launching)?.close());

/**
 * Opens the site in a new browser profile. Any uncaught error in the page fails the test.
 * @param {TestContext} t
 * @param {{hash?: string, config?: unknown} & import("playwright-core").BrowserContextOptions} [options]
 * @returns {Promise<Visitor>}
 */
export async function visit(t, { hash = "", config, ...options } = {}) {
  const site = await serveSite();
  const { read } = site;
  if (config) site.read = async (file) => (file === "config.json" ? JSON.stringify(config) : read(file));
  const browser = await (launching ??= launchChromium());
  const context = await browser.newContext({ locale: "en-US", ...options });
  context.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 60_000));
  /** @type {string[]} */
  const errors = [];
  context.on("weberror", (error) => errors.push(error.error().message));
  context.on("console", (message) => message.text().includes("panicked at") && errors.push(message.text()));
  t.after(async () => {
    await context.close();
    site.close();
    assert.deepEqual(errors, []);
  });
  const visitor = new Visitor(await context.newPage(), site);
  await visitor.page.goto(site.url + hash);
  return visitor;
}

/**
 * @param {TestContext} t
 * @param {Parameters<typeof serveModel>} parameters
 * @returns {ReturnType<typeof serveModel>}
 */
export async function scriptedModel(t, ...parameters) {
  const model = await serveModel(...parameters);
  t.after(model.close);
  return model;
}

export class Visitor {
  /**
   * @param {Page} page
   * @param {Awaited<ReturnType<typeof serveSite>>} site
   */
  constructor(page, site) {
    this.page = page;
    this.site = site;
    this.box = page.getByRole("textbox", { name: "Question", exact: true });
    this.lastTurn = page.locator(".turn").last();
    this.notices = page.locator(".notices");
  }

  /**
   * @param {string | RegExp} name
   * @returns {Locator}
   */
  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** @returns {Promise<Visitor>} */
  async secondTab() {
    const visitor = new Visitor(await this.page.context().newPage(), this.site);
    await visitor.page.goto(this.site.url);
    return visitor;
  }

  /**
   * @param {string} title
   * @returns {Promise<void>}
   */
  async openSample(title) {
    await this.page.locator(".sample", { hasText: title }).click();
    await this.box.waitFor();
  }

  /**
   * Picks files, and does not wait for what comes of it.
   * @param {Record<string, string | Buffer>} files Contents by name.
   * @returns {Promise<void>}
   */
  async pick(files) {
    const chosen = Object.entries(files).map(([name, contents]) => ({
      name,
      mimeType: "",
      buffer: Buffer.from(contents),
    }));
    await this.page.locator("input[type=file]").first().setInputFiles(chosen);
  }

  /**
   * @param {Record<string, string | Buffer>} files
   * @returns {Promise<void>}
   */
  async load(files) {
    await this.pick(files);
    await this.box.waitFor();
  }

  /**
   * Adds a new version of a file that is loaded.
   * @param {Record<string, string | Buffer>} files
   * @returns {Promise<void>}
   */
  async replace(files) {
    await this.pick(files);
    await this.button("Replace").click();
  }

  /**
   * @param {string} question
   * @returns {Promise<void>}
   */
  async type(question) {
    await this.box.fill(question);
    await this.box.press("Enter");
  }

  /**
   * @param {string} question
   * @returns {Promise<Answer>}
   */
  async ask(question) {
    await this.type(question);
    return this.answer();
  }

  /**
   * For the first question that goes to a model, which waits for consent.
   * @param {string} question
   * @returns {Promise<Answer>}
   */
  async askAndSend(question) {
    await this.type(question);
    await this.button("Send").click();
    return this.answer();
  }

  /** @returns {Promise<Answer>} The last turn's, once it has one. Its text includes what is folded away. */
  async answer() {
    const card = this.lastTurn.locator("[data-status]");
    return { status: await card.getAttribute("data-status"), text: await card.evaluate(spacedText), card };
  }

  /**
   * Opens the model's form and fills it in.
   * @param {{url: string, key?: string, model?: string}} endpoint
   * @returns {Promise<void>}
   */
  async enterModel({ url, key = "", model = "scripted" }) {
    if (!(await this.page.getByRole("dialog").isVisible())) await this.page.getByTitle("Model settings").click();
    await this.page.getByLabel("Endpoint", { exact: true }).fill(url);
    await this.page.getByLabel("API key").fill(key);
    await this.page.getByLabel("Model", { exact: true }).fill(model);
  }

  /**
   * @param {Parameters<Visitor["enterModel"]>[0]} endpoint
   * @returns {Promise<void>}
   */
  async connect(endpoint) {
    await this.enterModel(endpoint);
    await this.button("Save").click();
  }

  /**
   * @param {(dialog: Locator) => Promise<unknown>} change
   * @returns {Promise<void>}
   */
  async inSettings(change) {
    await this.button("Settings").click();
    await change(this.page.getByRole("dialog"));
    await this.page.keyboard.press("Escape");
  }

  /**
   * @param {Locator} control
   * @returns {Promise<{name: string, contents: Buffer}>}
   */
  async download(control) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), control.click()]);
    return { name: download.suggestedFilename(), contents: await buffer(await download.createReadStream()) };
  }

  /**
   * @param {"tables" | "analyst"} role
   * @returns {Promise<import("playwright-core").Worker>} Once the browser has ended the others, which takes a moment.
   */
  async onlyWorker(role = "tables") {
    const deadline = Date.now() + 20_000;
    for (;;) {
      const workers = this.page.workers();
      const roles = await Promise.all(workers.map((worker) => worker.evaluate("self.role").catch(() => "ended")));
      if ([...roles].sort().join() === "analyst,tables") return workers[roles.indexOf(role)];
      assert.ok(Date.now() < deadline, `these workers are running: ${roles}`);
      await this.page.waitForTimeout(100);
    }
  }

  /** @returns {Promise<void>} Once no write to the browser's storage is under way. */
  async saved() {
    await this.page.waitForFunction(() => !sessionStorage.getItem("tieout.1.writing"));
  }

  /** @returns {Promise<void>} */
  async reload() {
    await this.saved();
    await this.page.reload();
  }
}

/**
 * Runs in the page. Blocks stay apart, as a person sees them.
 * @param {Node} node
 * @returns {string}
 */
function spacedText(node) {
  if (!(node instanceof Element)) return node instanceof Text ? node.data : "";
  const text = [...node.childNodes].map(spacedText).join("");
  return getComputedStyle(node).display.startsWith("inline") ? text : ` ${text} `;
}
