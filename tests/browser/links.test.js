import assert from "node:assert/strict";
import { test } from "node:test";
import { RIDES, TOTAL_FARE, WEEKEND } from "./support/rides.js";
import { scriptedModel, visit } from "./support/visitor.js";

const link = (question) => `#sample=shop&q=${encodeURIComponent(question)}`;
const cells = (answer) => answer.card.locator("td").allTextContents();

async function copyLink(visitor) {
  await visitor.lastTurn.getByRole("button", { name: "Copy link" }).click();
  await visitor.notices.getByText("Link copied").waitFor();
  return new URL(await visitor.page.evaluate(() => navigator.clipboard.readText())).hash;
}

test("a link opens its sample and answers", async (t) => {
  const visitor = await visit(t, { hash: link("What was net revenue last quarter?") });
  assert.equal((await visitor.answer()).status, "verified");
  await visitor.page.evaluate((hash) => (location.hash = hash), link("units sold by category"));
  await visitor.page.getByRole("heading", { name: "units sold by category" }).waitFor();
  assert.equal((await visitor.answer()).status, "verified");
});

test("the receiver of a link sees a follow-up's or a model's answer, with no key", async (t) => {
  const sql = "SELECT channel, COUNT(*) AS orders FROM orders WHERE isodow(order_date) > 5 GROUP BY 1 ORDER BY 1";
  const model = await scriptedModel(t, () => ({ action: "sql", sql }));
  const sender = await visit(t, { permissions: ["clipboard-read", "clipboard-write"] });
  await sender.openSample("Online shop");
  await sender.connect({ url: model.url, key: "sk-never-in-a-link" });
  await sender.ask("net revenue last quarter");
  for (const ask of [() => sender.ask("and by channel?"), () => sender.askAndSend("orders by channel on lazy weekends")]) {
    const sent = await cells(await ask());
    const hash = await copyLink(sender);
    assert.doesNotMatch(decodeURIComponent(hash), /sk-never|127\.0\.0\.1/);
    assert.ok(sent.length > 3);
    assert.deepEqual(await cells(await (await visit(t, { hash })).answer()), sent);
  }
});

test("following a link calls no model and changes nothing stored", async (t) => {
  const model = await scriptedModel(t, () => WEEKEND.reply);
  const visitor = await visit(t);
  await visitor.load({ "rides.csv": RIDES });
  await visitor.connect(model);
  await visitor.ask("total fare");
  assert.equal(await visitor.button("Copy link").count(), 0);
  await visitor.saved();
  const storage = () => visitor.page.context().storageState({ indexedDB: true });
  const before = await storage();

  await visitor.page.goto(visitor.site.url + link("Which orders look odd on lazy weekends?"));
  await visitor.page.getByRole("heading", { name: "look odd" }).waitFor();
  assert.match((await visitor.answer()).status, /clarify|declined/);
  assert.deepEqual(await storage(), before);
  assert.deepEqual(model.received, []);
  await visitor.page.goto(visitor.site.url);
  assert.match((await visitor.answer()).text, TOTAL_FARE);
});

test("a damaged link says so, and a link's SQL passes the guard", async (t) => {
  for (const hash of ["#sample=shop&q=net%2", "#sample=nowhere&q=a", "#sample=shop&q=a&plan=%7B%22metr"]) {
    const visitor = await visit(t, { hash });
    await visitor.notices.getByText("link is damaged").waitFor();
    assert.ok(await visitor.page.locator(".drop").isVisible());
  }
  const visitor = await visit(t, { hash: `#sample=shop&sql=${encodeURIComponent("DROP TABLE orders")}&q=a&v=1` });
  assert.equal((await visitor.answer()).status, "error");
});

test("the log has a line for each step, and answers how it was done", async (t) => {
  const visitor = await visit(t);
  await visitor.load({ "rides.csv": RIDES });
  await visitor.ask("total fare by station");
  assert.match((await visitor.ask("How did you do that?")).text, /3 rows/);
  const { contents } = await visitor.download(visitor.button("Export log"));
  const lines = contents
    .toString()
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const run = lines.find(({ step }) => step === "running");
  assert.deepEqual([run.rows, typeof run.milliseconds], [3, "number"]);
  assert.match(run.arguments, /SELECT/);
  assert.equal(lines.find(({ id, step }) => id === run.id && step === "answer").question, "total fare by station");
  assert.equal(new Set(lines.map(({ id }) => id)).size, 2);
});
