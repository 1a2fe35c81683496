import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ENDLESS_SQL, RIDES, TOTAL_FARE, WEEKEND } from "./support/rides.js";
import { ROOT } from "./support/servers.js";
import { scriptedModel, visit } from "./support/visitor.js";

function shopTable(name) {
  const [header, ...rows] = readFileSync(join(ROOT, "data/shop", `${name}.csv`), "utf8")
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  return rows.map((row) => Object.fromEntries(header.map((column, index) => [column, row[index]])));
}

function netRevenueBySku(first, last) {
  const counts = (order) => order.status !== "cancelled" && order.order_date >= first && order.order_date <= last;
  const orders = new Set(
    shopTable("orders")
      .filter(counts)
      .map((order) => order.order_id),
  );
  const sums = new Map();
  for (const item of shopTable("order_items").filter((item) => orders.has(item.order_id))) {
    sums.set(item.sku, (sums.get(item.sku) ?? 0) + item.quantity * item.unit_price - item.discount);
  }
  return [...sums].sort((a, b) => b[1] - a[1]);
}

test("a visitor gets verified answers from the shop with no key, then asks their own file through their model", async (t) => {
  const model = await scriptedModel(t, () => WEEKEND.reply, { key: "sk-story-0123456789" });
  const visitor = await visit(t);
  const origins = new Set();
  visitor.page.context().on("request", (request) => origins.add(new URL(request.url()).origin));
  await visitor.page.reload();
  await visitor.openSample("Online shop");

  const revenue = await visitor.ask("What was net revenue last quarter?");
  const total = netRevenueBySku("2026-07-01", "2026-09-30").reduce((sum, [, amount]) => sum + amount, 0);
  assert.equal(revenue.status, "verified");
  assert.ok(revenue.text.includes(total.toLocaleString("en-US", { minimumFractionDigits: 2 })), revenue.text);

  const top = await visitor.ask("Top 5 SKUs in the last 90 days?");
  assert.equal(top.status, "verified");
  assert.ok(top.text.includes(netRevenueBySku("2026-07-18", "2026-10-15")[0][0]), top.text);

  for (const question of ["Which products are about to run out?", "What's our repeat-customer rate?"]) {
    assert.equal((await visitor.ask(question)).status, "verified", question);
  }
  assert.deepEqual([...origins], [visitor.site.origin]);

  await visitor.pick({ "rides.csv": RIDES });
  await visitor.page.getByText("6 rows").waitFor();
  await visitor.connect({ url: model.url, key: "sk-story-0123456789" });
  const weekend = await visitor.askAndSend(WEEKEND.question);
  assert.match(weekend.text, /The total is 144 minutes/);
  assert.equal(weekend.status, "verified", weekend.text);
  for (const summary of await weekend.card.locator("summary").all())
    await summary.evaluate((it) => (it.parentElement.open = true));
  await weekend.card
    .getByText(/isodow/i)
    .first()
    .waitFor();
  assert.deepEqual([...origins], [visitor.site.origin, model.origin]);
});

test("a dropped file is answered at once, with no definitions and no model", async (t) => {
  const visitor = await visit(t);
  await visitor.page.locator(".drop").waitFor();
  await visitor.page.evaluate((csv) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([csv], "rides.csv"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, RIDES);
  await visitor.page.locator(".suggestions button").first().click();
  assert.equal((await visitor.answer()).status, "verified");
  const total = await visitor.ask("total fare");
  assert.equal(total.status, "verified");
  assert.match(total.text, TOTAL_FARE);
});

test("a file that cannot be read is named, and the others load", async (t) => {
  const visitor = await visit(t);
  await visitor.load({ "empty.csv": "", "rides.csv": RIDES });
  assert.match(await visitor.notices.innerText(), /empty\.csv/);
  assert.match((await visitor.ask("total fare")).text, TOTAL_FARE);
});

test("a figure that the model made up is never shown", async (t) => {
  const model = await scriptedModel(t, () => ({ ...WEEKEND.reply, summary: "The total is 987 minutes." }));
  const visitor = await visit(t);
  await visitor.load({ "rides.csv": RIDES });
  await visitor.connect(model);
  const { card } = await visitor.askAndSend(WEEKEND.question);
  assert.match(await card.innerText(), WEEKEND.figure);
  assert.doesNotMatch(await card.innerText(), /987/);
});

test("a query that is stopped or runs out of time ends, and the next one needs nothing loaded again", async (t) => {
  const model = await scriptedModel(t, () => ({ action: "sql", sql: ENDLESS_SQL }));
  const visitor = await visit(t);
  await visitor.load({ "rides.csv": RIDES });
  await visitor.connect(model);
  await visitor.type(WEEKEND.question);
  await visitor.button("Send").click();
  await visitor.lastTurn.getByText("Computing and checking").waitFor();
  await visitor.button("Stop").click();
  assert.equal((await visitor.answer()).status, "error");
  assert.match((await visitor.ask("total fare")).text, TOTAL_FARE);

  await visitor.inSettings((dialog) => dialog.getByLabel("Stop a query after").selectOption({ label: "2 seconds" }));
  const late = await visitor.ask(WEEKEND.question);
  assert.equal(late.status, "error");
  assert.match(late.text, /more than 2 seconds/);
  assert.match((await visitor.ask("total fare")).text, TOTAL_FARE);
  await visitor.onlyWorker();
});

test("a file dropped on a sample is the user's own, even under the name of one of the sample's", async (t) => {
  const visitor = await visit(t);
  await visitor.openSample("Online shop");
  await visitor.pick({ "orders.csv": RIDES });
  await visitor.page.getByText("6 rows").waitFor();
  assert.match((await visitor.ask("total fare")).text, TOTAL_FARE);
});
