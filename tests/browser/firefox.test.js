import assert from "node:assert/strict";
import { test } from "node:test";
import { firefox } from "playwright-core";
import { findProgram } from "./support/chromium.js";
import { RIDES, TOTAL_FARE, WEEKEND } from "./support/rides.js";
import { serveSite } from "./support/servers.js";
import { Visitor, scriptedModel } from "./support/visitor.js";

test("the main story in Firefox", async (t) => {
  const executablePath = process.env.FIREFOX ?? findProgram(["firefox-esr", "firefox"]);
  const [site, browser] = await Promise.all([serveSite(), firefox.launch({ channel: "moz-firefox", executablePath })]);
  t.after(async () => (await browser.close(), site.close()));
  const model = await scriptedModel(t, () => WEEKEND.reply);
  const visitor = new Visitor(await browser.newPage({ locale: "en-US" }), site);
  visitor.page.setDefaultTimeout(120_000);
  await visitor.page.goto(site.url);
  await visitor.openSample("Online shop");
  assert.equal((await visitor.ask("What was net revenue last quarter?")).status, "verified");

  await visitor.pick({ "rides.csv": RIDES });
  await visitor.page.getByText("6 rows").waitFor();
  await visitor.connect(model);
  assert.match((await visitor.askAndSend(WEEKEND.question)).text, WEEKEND.figure);
  await visitor.reload();
  await visitor.box.waitFor();
  assert.match((await visitor.ask("total fare")).text, TOTAL_FARE);
});
