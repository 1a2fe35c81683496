// Puppeteer drives this one, since Playwright needs its own build of Firefox.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { findProgram } from "./support/chromium.js";
import { RIDES, TOTAL_FARE, WEEKEND } from "./support/rides.js";
import { serveModel, serveSite } from "./support/servers.js";

test("the main story in Firefox", async (t) => {
  const executablePath = process.env.FIREFOX ?? findProgram(["firefox-esr", "firefox"]);
  const browser = await puppeteer.launch({ browser: "firefox", executablePath, timeout: 120_000 });
  const [site, model] = [await serveSite(), await serveModel(() => WEEKEND.reply)];
  const folder = mkdtempSync(join(tmpdir(), "tieout-"));
  t.after(async () => {
    await browser.close();
    [site, model].forEach((server) => server.close());
    rmSync(folder, { recursive: true });
  });
  const page = await browser.newPage();
  page.setDefaultTimeout(90_000);
  const find = (selector) => page.waitForSelector(selector);
  const click = async (selector) => (await find(selector)).evaluate((element) => element.click());
  const enter = async (selector, text) => (await find(selector)).type(`${text}\n`);
  const verified = async (turn) => {
    const card = await find(`.turn:nth-of-type(${turn}) [data-status]`);
    const [status, text] = await card.evaluate((card) => [card.dataset.status, card.innerText]);
    assert.equal(status, "verified", text);
    return text;
  };

  await page.goto(site.url);
  await click(".sample");
  await enter("#question", "What was net revenue last quarter?");
  assert.match(await verified(1), /\$[\d,]+/);

  writeFileSync(join(folder, "rides.csv"), RIDES);
  await (await find("input[type=file]")).uploadFile(join(folder, "rides.csv"));
  await find("::-p-text(6 rows)");
  await click("[title='Model settings']");
  await (await find("dialog[open] [inputmode=url]")).type(model.url);
  await enter("dialog[open] [list]", "scripted");
  await enter("#question", WEEKEND.question);
  await click(".consent .primary");
  assert.match(await verified(1), WEEKEND.figure);

  await page.waitForFunction(() => !sessionStorage.getItem("tieout.1.writing"));
  await page.reload();
  await enter("#question", "total fare");
  assert.match(await verified(2), TOTAL_FARE);
});
