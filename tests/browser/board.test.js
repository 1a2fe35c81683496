import assert from "node:assert/strict";
import { test } from "node:test";
import { RIDES, WEEKEND } from "./support/rides.js";
import { scriptedModel, visit } from "./support/visitor.js";

/** One more ride, on a Saturday. */
const NEXT_WEEK = `${RIDES}7,Harbour,2026-03-21,30,7.25\n`;

test("the board is worked out again with no model, shows the change, and exports as one file", async (t) => {
  const model = await scriptedModel(t, () => WEEKEND.reply);
  const visitor = await visit(t);
  const { page } = visitor;
  await visitor.load({ "rides.csv": RIDES });
  await visitor.connect(model);
  await visitor.ask("total fare by station");
  await visitor.button("Pin to board").click();
  await visitor.askAndSend(WEEKEND.question);
  await visitor.button("Pin to board").click();
  const requests = model.received.length;

  await visitor.reload();
  await visitor.box.waitFor();
  await visitor.replace({ "rides.csv": NEXT_WEEK });
  await page.getByText("have changed since this answer").first().waitFor();
  await visitor.button("Board").click();
  const changes = [/Harbour\s+21\.75 → 29\.00\s+\+7\.25 \(\+33\.3%\)/, /144 → 174\s+\+30 \(\+20\.8%\)/];
  for (const [index, change] of changes.entries()) assert.match(await page.locator(".since").nth(index).innerText(), change);
  assert.equal(await page.locator('.pin [data-status="verified"]').count(), 2);
  assert.equal(model.received.length, requests);

  const { contents } = await visitor.download(visitor.button("Export the board"));
  const report = await page.context().newPage();
  const fetched = [];
  report.on("request", (request) => fetched.push(request.url()));
  await report.setContent(contents.toString());
  await report.emulateMedia({ media: "print" });
  const printed = await report.locator("body").innerText();
  for (const part of [...changes, /Double counting/, /isodow/i, /rides\.csv/]) assert.match(printed, part);
  assert.equal(await report.locator(".chart svg:visible").count(), 1);
  assert.deepEqual([fetched, await report.locator("script").count()], [[], 0]);

  await visitor.reload();
  await visitor.button("Board").click();
  assert.match(await page.locator(".since").first().innerText(), changes[0]);
});

test("a pin whose column is gone says so, and can be taken off", async (t) => {
  const visitor = await visit(t);
  await visitor.load({ "rides.csv": RIDES });
  await visitor.ask("total fare by station");
  await visitor.button("Pin to board").click();
  await visitor.button("Board").click();
  await visitor.page.locator('.pin [data-status="verified"]').waitFor();
  await visitor.replace({ "rides.csv": RIDES.replace("fare", "price") });
  assert.match(await visitor.page.locator('.pin [data-status="error"]').innerText(), /fare/);
  await visitor.button("Unpin").click();
  await visitor.page.getByText("Nothing is pinned yet").waitFor();
});
