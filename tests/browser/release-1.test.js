// What users stored with the first release. crates/cli/tests/release_1.rs checks each figure of the same fixtures.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { visit } from "./support/visitor.js";

const fixture = (name) => readFileSync(new URL(`../fixtures/release-1/${name}`, import.meta.url));

for (const [name, turns, pins, figure] of [
  ["drafted", 15, 15, /1,583/],
  ["defined", 12, 5, /1,195/],
]) {
  test(`the ${name} workspace opens with its turns and pins, and again after a reload`, async (t) => {
    const visitor = await visit(t);
    const { page } = visitor;
    await visitor.load({ "old.tieout": fixture(`${name}.tieout`) });
    await visitor.reload();
    await visitor.box.waitFor();
    assert.equal(await page.locator(".turn [data-status]").count(), turns);
    assert.equal(await visitor.lastTurn.getByText("have changed since this answer").count(), 0);

    await visitor.button("Board").click();
    await page.waitForFunction((count) => document.querySelectorAll(".pin [data-status]").length === count, pins);
    const answered = page.locator('.pin [data-status="verified"], .pin [data-status="unverified"]');
    assert.equal(await answered.count(), pins);
    assert.match((await answered.allInnerTexts()).join(" "), figure);
  });
}

test("each kind of link is answered", async (t) => {
  const links = fixture("links.txt").toString().trim().split("\n");
  const wanted = [null, /288/, /Alpine Snow Gaiters/, /Website.*37/s, /71/];
  for (const [index, link] of links.entries()) {
    const visitor = await visit(t, { hash: `#${link}` });
    await visitor.box.waitFor();
    if (wanted[index]) assert.match((await visitor.answer()).text, wanted[index]);
  }
});
