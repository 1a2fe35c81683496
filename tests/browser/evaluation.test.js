import assert from "node:assert/strict";
import { test } from "node:test";
import { RIDES, WEEKEND } from "./support/rides.js";
import { scriptedModel, visit } from "./support/visitor.js";

const GOLDEN = `version: 1
questions:
  - {id: weekend, question: "${WEEKEND.question}", sql: SELECT 48 + 35 + 61}
  - {id: fare, question: What is the total fare?, split: held_out, sql: SELECT sum(fare) FROM rides}
`;

async function atEvaluation(t) {
  const visitor = await visit(t);
  await visitor.load({ "rides.csv": RIDES });
  await visitor.button("Evaluation").click();
  await loadGolden(visitor, GOLDEN);
  return visitor;
}

const loadGolden = (visitor, text) =>
  visitor.page.getByLabel("Load golden.yaml").setInputFiles({ name: "golden.yaml", mimeType: "", buffer: Buffer.from(text) });

/** Wrong but verified, wrong, unanswered and right, once so many verdicts are in. */
async function scores(page, verdicts) {
  await page.locator("button.verdict").nth(verdicts - 1).waitFor();
  return Promise.all((await page.locator(".score").all()).map((score) => score.locator("dd").allTextContents()));
}

test("two models are scored side by side, and nothing is sent before consent", async (t) => {
  const model = await scriptedModel(t, (question, body) => {
    const isCareless = JSON.parse(body).model === "other";
    if (question !== WEEKEND.question) return { action: "sql", sql: `SELECT SUM(${isCareless ? "minutes" : "fare"}) FROM rides` };
    return WEEKEND.reply;
  });
  const visitor = await atEvaluation(t);
  const { page } = visitor;
  await visitor.connect(model);
  await page.getByRole("combobox", { name: /^Score/ }).selectOption("scripted");
  await page.getByLabel("Side by side with").selectOption("other");
  await visitor.button("Run").click();
  await visitor.button("Send").waitFor();
  assert.deepEqual(model.received.filter(({ body }) => body), []);
  await visitor.button("Send").click();
  const [careful, careless] = await scores(page, 4);
  assert.deepEqual(careful, ["0", "0", "0", "2"]);
  assert.deepEqual([Number(careless[0]) + Number(careless[1]), careless[3]], [1, "1"]);
  assert.ok(model.received.every(({ body }) => !body.includes("48 + 35")));

  await page.locator("button.verdict").last().click();
  await page.locator(".given").getByText("185").first().waitFor();
  const { runs } = JSON.parse((await visitor.download(visitor.button("Download as JSON"))).contents.toString());
  assert.deepEqual(runs.map(({ planner, score }) => [planner, score.right]), [["scripted", 2], ["other", 1]]);
});

test("the reader is scored with no model, on the chosen questions, and a bad file changes nothing", async (t) => {
  const visitor = await atEvaluation(t);
  await visitor.button("Run").click();
  assert.deepEqual(await scores(visitor.page, 2), [["0", "0", "1", "1"]]);
  await loadGolden(visitor, "version: 1\nquestions: [{id: a}]");
  await visitor.notices.getByText("golden.yaml").waitFor();
  await visitor.page.getByRole("combobox", { name: /^Questions/ }).selectOption("held out");
  await visitor.button("Run").click();
  await visitor.page.locator("button.verdict.unanswered").waitFor({ state: "detached" });
  assert.deepEqual(await scores(visitor.page, 1), [["0", "0", "0", "1"]]);
});
