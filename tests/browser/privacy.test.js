import assert from "node:assert/strict";
import { test } from "node:test";
import { RIDES, TOTAL_FARE, WEEKEND } from "./support/rides.js";
import { listen } from "./support/servers.js";
import { scriptedModel, visit } from "./support/visitor.js";

const KEY = "sk-test-4f9a1c77e2b04d58";
const tryToFetch = (url) =>
  fetch(url, { mode: "no-cors" }).then(
    () => "reached",
    () => "blocked",
  );
const stored = (page) =>
  page.evaluate(() => ({ tab: JSON.stringify(sessionStorage), browser: JSON.stringify(localStorage) }));

async function withRides(t, script = () => WEEKEND.reply, options = {}) {
  const model = await scriptedModel(t, script, options);
  const visitor = await visit(t);
  await visitor.load({ "rides.csv": RIDES });
  await visitor.connect({ url: model.url, key: options.key });
  return { model, visitor };
}

test("the first request for a schema is shown, byte for byte, before it is sent", async (t) => {
  const { model, visitor } = await withRides(t);
  await visitor.type(WEEKEND.question);
  await visitor.button("Don't send").click();
  await visitor.type(WEEKEND.question);
  const shown = await visitor.page.locator(".consent details pre").textContent();
  assert.deepEqual(model.received, []);

  await visitor.button("Send").click();
  await visitor.answer();
  assert.ok(model.received.some(({ path, body }) => shown === `POST ${model.origin}${path}\n\n${body}`));
  assert.match((await visitor.ask(WEEKEND.question)).text, WEEKEND.figure);

  const before = model.received.length;
  await visitor.pick({ "docks.csv": "dock,bicycles\nNorth,4\nSouth,7\n" });
  await visitor.notices.getByText("up to date").waitFor();
  await visitor.type(WEEKEND.question);
  await visitor.button("Send").waitFor();
  assert.equal(model.received.length, before);
});

test("the browser blocks a third port, from the page, the worker and the frame that calls the model", async (t) => {
  let hits = 0;
  const third = await listen((_, response) => response.end(String(++hits)));
  t.after(third.close);
  const { model, visitor } = await withRides(t);
  await visitor.askAndSend(WEEKEND.question);
  const { page, site } = visitor;
  const workers = [await visitor.onlyWorker("tables"), await visitor.onlyWorker("analyst")];
  const courier = page.frames().find((frame) => frame.url().endsWith("courier.html"));

  for (const place of [page, ...workers, courier]) assert.equal(await place.evaluate(tryToFetch, third.origin), "blocked");
  for (const place of [page, ...workers]) {
    assert.equal(await place.evaluate(tryToFetch, `${model.url}/models`), "blocked");
    assert.equal(await place.evaluate(tryToFetch, `${site.url}config.json`), "reached");
  }
  assert.equal(await courier.evaluate(tryToFetch, `${model.url}/models`), "reached");
  assert.equal(hits, 0);
});

test("two data sets with one schema send the same bytes over a whole conversation", async (t) => {
  const other = `ride_id,station,started,minutes,fare
901,Quarry Lane,2025-11-01,777,31.40
901,QUARRY LANE,2025-11-04,5,2.10
903,harbour ,2025-12-21,,19.99
`;
  const broken = "Show the fare of whichever rides look odd";
  const named = "How long were rides at Harbour on lazy weekends?";
  const failing = "Coerce each station to a bigint and sum those";
  const script = (question, body) => {
    if (question === broken && !body.includes("has faults")) return { action: "sql", sql: "SELECT price FROM rides" };
    if (question === failing) return { action: "sql", sql: "SELECT SUM(CAST(station AS BIGINT)) FROM rides" };
    if (question === named) return { ...WEEKEND.reply, sql: `${WEEKEND.reply.sql} AND station = 'Harbour'` };
    return WEEKEND.reply;
  };
  const sent = [];
  for (const csv of [RIDES, other]) {
    const model = await scriptedModel(t, script);
    const visitor = await visit(t);
    await visitor.load({ "rides.csv": csv });
    await visitor.connect(model);
    await visitor.askAndSend(WEEKEND.question);
    for (const question of [broken, named, "and what about rainy days?", failing]) await visitor.ask(question);
    await visitor.page.locator(".next-questions button").first().click();
    await visitor.answer();
    await visitor.ask("and the same for rainy days?");
    // The two queries of a question are asked for side by side, so their order is not fixed.
    sent.push(model.received.map(({ body }) => body).sort());
  }
  assert.ok(sent[0].length >= 7 && sent[0].some((body) => body.includes("has faults")));
  assert.deepEqual(sent[0], sent[1]);
  assert.doesNotMatch(sent.flat().join(), /Old Mill|Zoo Gate|Quarry|14\.75|777/i);
});

test("a value that was completed from the data goes to no model unasked", async (t) => {
  const { model, visitor } = await withRides(t);
  await visitor.askAndSend(WEEKEND.question);
  await visitor.box.pressSequentially("lazy weekend minutes at Zoo");
  await visitor.page.getByRole("option", { name: /Zoo Gate/ }).click();
  await visitor.box.press("Enter");
  await visitor.lastTurn.getByRole("button", { name: "Ask the model" }).waitFor();
  await visitor.ask(WEEKEND.question);
  assert.doesNotMatch(model.received.map(({ body }) => body).join(), /Zoo Gate/);
});

test("a key lasts for the tab unless remembered, and never follows a change of endpoint", async (t) => {
  const { model, visitor } = await withRides(t, undefined, { key: KEY });
  await visitor.reload();
  assert.match((await visitor.askAndSend(WEEKEND.question)).text, WEEKEND.figure);
  assert.ok(!(await stored(visitor.page)).browser.includes(KEY));

  await visitor.page.getByTitle("Model settings").click();
  await visitor.page.getByLabel("Remember the key").check();
  await visitor.button("Save").click();
  await visitor.saved();
  const tab = await visitor.secondTab();
  await tab.box.waitFor();
  assert.match((await tab.ask(WEEKEND.question)).text, WEEKEND.figure);
  assert.ok(model.received.every(({ authorization }) => authorization === `Bearer ${KEY}`));

  const elsewhere = await scriptedModel(t, () => WEEKEND.reply);
  await tab.page.getByTitle("Model settings").click();
  await tab.page.getByLabel("Endpoint", { exact: true }).fill(elsewhere.url);
  await tab.button("Save").click();
  await tab.askAndSend(WEEKEND.question);
  assert.deepEqual([...new Set(elsewhere.received.map(({ authorization }) => authorization))], [undefined]);
  assert.ok(!JSON.stringify(await stored(tab.page)).includes(KEY));
});

test("a key that the endpoint quotes back is in no answer, log or export", async (t) => {
  const { model, visitor } = await withRides(t, undefined, { key: "another" });
  await visitor.connect({ url: model.url, key: KEY });
  assert.equal((await visitor.askAndSend(WEEKEND.question)).status, "error");
  const written = [await visitor.page.content(), (await visitor.download(visitor.button("Export log"))).contents];
  await visitor.inSettings(async () => written.push((await visitor.download(visitor.button("Export"))).contents));
  for (const text of written) assert.ok(!text.includes(KEY));
});

test("Test connection lists the models, and tells each fault apart", async (t) => {
  const open = await scriptedModel(t, () => WEEKEND.reply, { key: KEY });
  const closed = await scriptedModel(t, () => WEEKEND.reply, { cors: false });
  const dead = await listen((request) => request.socket.destroy());
  t.after(dead.close);
  const visitor = await visit(t);
  const outcome = visitor.page.getByRole("dialog").getByRole("status");
  for (const [endpoint, expected] of [
    [{ url: "not an address" }, /not a web address/],
    [{ url: dead.origin }, /Nothing answers/],
    [{ url: closed.url }, `Access-Control-Allow-Origin: ${visitor.site.origin}`],
    [{ url: open.url, key: "wrong" }, /key/],
    [{ url: open.url, key: KEY, model: "retired" }, /retired/],
    [{ url: open.url, key: KEY, model: "" }, /Choose from its list/],
  ]) {
    await visitor.enterModel(endpoint);
    await visitor.button("Test connection").click();
    await outcome.getByText(expected).waitFor();
  }
  await outcome.getByRole("combobox").selectOption({ label: "other" });
  await visitor.button("Test connection").click();
  assert.match(await outcome.getByText("Connected").innerText(), /"other" answers/);
});

test("the host can turn models off, and a config file that is wrong turns them off too", async (t) => {
  for (const config of [{ models: false }, { modles: false }]) {
    const { model, visitor } = await withRides(t);
    const { read } = visitor.site;
    visitor.site.read = async (file) => (file === "config.json" ? JSON.stringify(config) : read(file));
    await visitor.reload();
    await visitor.page.getByText("Models off").waitFor();
    assert.match((await visitor.ask(WEEKEND.question)).status, /clarify|declined/);
    assert.match((await visitor.ask("total fare")).text, TOTAL_FARE);
    assert.deepEqual(model.received, []);
  }
});

test("the host can fix the endpoint", async (t) => {
  const model = await scriptedModel(t, () => WEEKEND.reply);
  const visitor = await visit(t, { config: { endpoint: { base_url: model.url, model: "scripted" } } });
  await visitor.load({ "rides.csv": RIDES });
  assert.match((await visitor.askAndSend(WEEKEND.question)).text, WEEKEND.figure);
  await visitor.page.getByTitle("Model settings").click();
  assert.equal(await visitor.page.getByLabel("Endpoint", { exact: true }).isEditable(), false);
});
