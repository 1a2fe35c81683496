import assert from "node:assert/strict";
import { test } from "node:test";
import { RIDES } from "./support/rides.js";
import { visit } from "./support/visitor.js";

const DEFINITIONS = `version: 1
tables: {rides: {time: started}}
dimensions: {station: {column: rides.station}}
metrics: {takings: {table: rides, sql: sum(fare), format: currency}}
saved:
  - question: long rides
    plan:
      - from: rides
      - filter: {is: [{column: minutes}, above, {window: {kind: {whole: average}, of: {column: minutes}}}]}
      - aggregate: {measures: [{metric: takings}]}
`;

async function openPicker(t, options) {
  const visitor = await visit(t, options);
  await visitor.load({ "rides.csv": RIDES, "semantic.yaml": DEFINITIONS });
  await visitor.button("Pick from lists").click();
  return withForm(visitor);
}

function withForm(visitor) {
  const form = visitor.page.getByRole("dialog");
  const pick = (name, label) => form.getByRole("combobox", { name, exact: true }).selectOption({ label });
  const fill = (name, text) => form.getByRole("textbox", { name, exact: true }).fill(text);
  const show = async () => {
    const turns = await visitor.page.locator(".turn").count();
    await visitor.button("Show it").click();
    await visitor.page.locator(".turn").nth(turns).waitFor();
    return visitor.answer();
  };
  return { visitor, form, pick, fill, show };
}

const rowsOf = (card) =>
  card.locator("tbody tr[aria-rowindex]").evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));

test("any statistic of a column is taken under a range, and an unfinished filter is not dropped", async (t) => {
  const { visitor, form, pick, fill, show } = await openPicker(t);
  await pick("Figure", "median of …");
  await pick("Of the column", "fare");
  await pick("Filter 1", "minutes");
  await pick("Keep or leave out", "is between");
  await fill("From", "12");
  await form.getByText("Filter 1 needs a value").waitFor();
  assert.ok(await visitor.button("Show it").isDisabled());
  await fill("To", "48");
  // Rides 1, 2, 3 and 6 cost 4.50, 11.25, 8.00 and 6.00.
  const { card } = await show();
  assert.equal(await card.locator(".figures dd").innerText(), "7.00");
  assert.equal(await card.locator(".sentence").count(), 0);
  await card.locator(".figures").getByRole("button").click();
  await card.locator(".sources").getByText(/^4 rows/).waitFor();
});

test("records are listed with chosen columns and a sort, and a chip changes how many", async (t) => {
  const { form, pick, show } = await openPicker(t);
  await pick("What to see", "a list of rides");
  for (const column of ["ride id", "started", "minutes"]) await form.getByRole("checkbox", { name: column }).uncheck();
  await pick("Show", "the top 3");
  await pick("Ranked by", "fare");
  const { card } = await show();
  assert.deepEqual(await rowsOf(card), [["Zoo Gate", "14.75"], ["Harbour", "11.25"], ["Old Mill", "8.00"]]);

  await card.locator(".reading").getByRole("button", { name: /top 3/ }).click();
  await form.locator("select:focus").selectOption({ label: "the bottom 1" });
  assert.match((await show()).text, /Old Mill has the lowest fare: 3\.25/);
});

test("groups are bands or weekdays, none is offered twice, and a running total follows time", async (t) => {
  const { visitor, form, pick, fill, show } = await openPicker(t);
  await pick("Group by", "minutes");
  await pick("How to group", "in bands that start at…");
  await fill("Starts, such as 30, 45, 60", "20, 40");
  const second = await form.getByRole("combobox", { name: "Group by 2" }).locator("option").allTextContents();
  assert.ok(second.includes("station") && !second.includes("minutes"), second.join());
  assert.deepEqual(await rowsOf((await show()).card), [["<20", "7.75"], ["20–39", "14.00"], ["40+", "26.00"]]);

  await visitor.button("Pick from lists").click();
  await pick("Over time", "by week");
  await pick("Add a trend", "the running total");
  const { card } = await show();
  assert.deepEqual((await rowsOf(card)).map((row) => row.at(-1)), ["23.75", "41.75", "47.75"]);

  await card.locator(".reading").getByRole("button", { name: "by week", exact: true }).click();
  await pick("Over time", "by weekday");
  assert.deepEqual(await rowsOf((await show()).card), [["Monday", "10.50"], ["Tuesday", "3.25"], ["Saturday", "26.00"], ["Sunday", "8.00"]]);
});

test("a step that no field can say stays through a change, and can be taken out", async (t) => {
  const visitor = await visit(t);
  await visitor.load({ "rides.csv": RIDES, "semantic.yaml": DEFINITIONS });
  const { form, pick, show } = withForm(visitor);
  // The rides take 30.8 minutes on average, which rides 2, 3 and 5 exceed.
  await (await visitor.ask("long rides")).card.getByRole("button", { name: /Group or filter/i }).click();
  await pick("Group by", "station");
  const { card } = await show();
  assert.deepEqual(await rowsOf(card), [["Zoo Gate", "14.75"], ["Harbour", "11.25"], ["Old Mill", "8.00"]]);

  await card.locator(".reading").getByRole("button", { name: /overall average minutes/ }).click();
  await form.getByRole("checkbox", { name: /overall average minutes/ }).uncheck();
  assert.deepEqual(await rowsOf((await show()).card), [["Harbour", "21.75"], ["Zoo Gate", "14.75"], ["Old Mill", "11.25"]]);
});

test("among 2,000 columns one is found by searching, and the form fits a phone", async (t) => {
  const visitor = await visit(t, { viewport: { width: 320, height: 640 } });
  const line = (cell) => Array.from({ length: 2_000 }, (_, column) => cell(column)).join();
  await visitor.load({ "wide.csv": [line((n) => `reading_${n}`), line((n) => n + 0.5), line((n) => n + 2.5), ""].join("\n") });
  await visitor.button("Pick from lists").click();
  const { form, pick, show } = withForm(visitor);
  await pick("Figure", "median of …");
  await form.locator(".picked").first().getByRole("searchbox").last().fill("reading 1999");
  await pick("Of the column", "reading 1999");
  assert.ok((await form.locator("option").count()) < 1_500);
  assert.ok(await form.evaluate((dialog) => dialog.scrollWidth <= dialog.clientWidth));
  assert.match((await show()).text, /2,000\.5/);
});
