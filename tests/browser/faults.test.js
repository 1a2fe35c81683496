// A long conversation in which the worker, the endpoint and the data all keep changing under the page.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ENDLESS_SQL } from "./support/rides.js";
import { scriptedModel, visit } from "./support/visitor.js";

const QUESTIONS = 500;
const DEPOTS = ["Alder", "Birch", "Cedar", "Dogwood", "Elm", "Fir", "Ginkgo"];
/** Each column fits, and all of them together do not. */
const GREEDY_SQL = `SELECT ${[..."abcdefgh"].map((letter) => `repeat('${letter}', 700) || CAST(n AS VARCHAR) AS ${letter}`)}
FROM generate_series(1, 1000000) AS numbers(n) ORDER BY a, b, c, d, e, f, g, h`;

/** Every depot and every version of the file has another total, so a misplaced answer cannot pass. */
const weight = (depot, version) => 100_000 * version + 1_111 * (DEPOTS.indexOf(depot) + 1);
const parcels = (version) =>
  `parcel_id,depot,sent,weight\n${DEPOTS.flatMap((depot, index) => [
    `${2 * index + 1},${depot},2026-03-07,${weight(depot, version) - 7}\n`,
    `${2 * index + 2},${depot},2026-03-09,7\n`,
  ]).join("")}`;

function script(question) {
  if (question.startsWith("hang")) return new Promise(() => {});
  if (question.startsWith("rubbish")) return "<html>\u0000 502 {{{";
  if (question.startsWith("endless")) return { action: "sql", sql: ENDLESS_SQL };
  if (question.startsWith("greedy")) return { action: "sql", sql: GREEDY_SQL };
  const depot = DEPOTS.find((name) => question.includes(name));
  return {
    action: "sql",
    sql: `SELECT SUM(weight) AS total_weight FROM parcels WHERE depot = '${depot}' AND isodow(sent) > 5`,
  };
}

async function memory(visitor) {
  const { page } = visitor;
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("HeapProfiler.collectGarbage");
  const { nodes } = await devtools.send("Memory.getDOMCounters");
  const { usedSize: script } = await devtools.send("Runtime.getHeapUsage");
  const wasm = await page.evaluate(async () => {
    const glue = await import(document.querySelector("link[rel=modulepreload]").href);
    return (await glue.default()).memory.buffer.byteLength;
  });
  const worker = await (await visitor.onlyWorker()).evaluate("wasm_bindgen.initSync().memory.buffer.byteLength");
  return { nodes, script, wasm, worker };
}

test(`${QUESTIONS} questions with kills, timeouts and a bad endpoint give no wrong answer and lose nothing`, async (t) => {
  const model = await scriptedModel(t, script);
  const visitor = await visit(t);
  const { page } = visitor;
  const asked = [];
  let version = 1;
  let seed = 20_261_015;
  const random = (count) => (seed = (seed * 48_271) % 2_147_483_647) % count;
  const someDepot = () => DEPOTS[random(DEPOTS.length)];

  const type = (question) => (asked.push(question), visitor.type(question));
  const expectFigure = async (figure) => {
    const { status, text } = await visitor.answer();
    assert.equal(await visitor.lastTurn.getByRole("heading").first().textContent(), asked.at(-1));
    assert.match(status, /verified$/, text);
    assert.ok(text.includes(figure.toLocaleString("en-US")), `${asked.at(-1)}: ${text}`);
  };
  const expectError = async () => assert.equal((await visitor.answer()).status, "error", asked.at(-1));
  const setLimit = (label) =>
    visitor.inSettings((dialog) => dialog.getByLabel("Stop a query after").selectOption({ label }));
  const stopAt = async (stage) => {
    await visitor.lastTurn.getByText(stage).waitFor();
    await visitor.lastTurn.getByRole("button", { name: "Stop" }).click();
  };
  const read = async (depot = someDepot()) => {
    await type(`total weight for ${depot}`);
    await expectFigure(weight(depot, version));
  };
  const modelled = async (depot = someDepot()) => {
    await type(`total weight for ${depot} on lazy weekends`);
    await expectFigure(weight(depot, version) - 7);
  };
  const sabotage = async (fault) => {
    await read();
    await (await visitor.onlyWorker()).evaluate(fault);
  };
  const faults = {
    async crashWhileIdle() {
      await sabotage(() => new Promise((done) => setTimeout(() => (setTimeout(done, 50), null.crash))));
    },
    async crashInAQuery() {
      await sabotage(() => void (self.onmessage = () => null.crash));
      await type(`total weight for ${someDepot()}`);
      await visitor.answer();
    },
    async stopAQuery() {
      await type("endless sums");
      await stopAt("Computing");
      await expectError();
    },
    async stopAHangingEndpoint() {
      await type("hang for ever");
      await stopAt("Asking your model");
      await expectError();
    },
    async rubbish() {
      await type("rubbish please");
      await expectError();
    },
    async askAhead() {
      await type("hang while others wait");
      const [first, second] = [someDepot(), someDepot()];
      for (const depot of [first, second]) await type(`total weight for ${depot}`);
      await visitor.button("Stop").first().click();
      await expectFigure(weight(second, version));
      assert.ok(
        (await page.locator(".turn").nth(-2).textContent()).includes(weight(first, version).toLocaleString("en-US")),
      );
    },
    async replaceTheFile() {
      await read();
      await visitor.replace({ "parcels.csv": parcels(++version) });
      await visitor.lastTurn.getByText("have changed since this answer").waitFor();
    },
  };
  const slowFaults = [
    async function runOutOfMemory() {
      await setLimit("120 seconds");
      await type("greedy columns");
      await expectError();
      assert.match((await visitor.answer()).text, /memory|too (large|much|many)/i);
    },
    async function timeOut() {
      await setLimit("2 seconds");
      await type("endless sums");
      await expectError();
      await setLimit("30 seconds");
    },
  ];

  await visitor.load({ "parcels.csv": parcels(version) });
  await visitor.connect(model);
  asked.push("total weight for Elm on lazy weekends");
  await visitor.askAndSend(asked[0]);
  const measured = [];
  for (let round = 1; round <= 5; round++) {
    await slowFaults[round === 1 ? 0 : 1]();
    while (asked.length < (round * QUESTIONS) / 5 - 20) {
      const kinds = Object.values(faults);
      await (random(5) === 0 ? kinds[random(kinds.length)] : [read, modelled][random(2)])();
    }
    // The same twenty turns are on the screen at each measurement.
    for (let turn = 0; turn < 20; turn++) await read(DEPOTS[turn % DEPOTS.length]);
    measured.push(await memory(visitor));
  }
  t.diagnostic(JSON.stringify(measured));
  for (const [part, early] of Object.entries(measured[1])) {
    assert.ok(measured[4][part] <= early * 1.25, `${part} grew from ${early} to ${measured[4][part]}`);
  }

  await visitor.reload();
  await visitor.box.waitFor();
  await read();
  const log = (await visitor.download(visitor.button("Export log"))).contents.toString().trim().split("\n");
  assert.deepEqual(log.map((line) => JSON.parse(line).question).filter(Boolean), asked);
});
