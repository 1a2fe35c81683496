import assert from "node:assert/strict";
import { test } from "node:test";
import { visit } from "./support/visitor.js";

const installed = (page) => page.waitForFunction(() => navigator.serviceWorker.controller?.state === "activated");
const cached = (page) => page.evaluate(async () => (await caches.keys()).map((name) => name.split(" ").at(-1)));

/** Serves the same files as a release of another name, and no longer those of the first. */
function publish(site, first, next, missing = "") {
  const { read } = site;
  site.read = async (file) => {
    if (file.startsWith(first) || file === `${next}/${missing}`) throw new Error("not in this release");
    const contents = await read(file.replace(next, first));
    return ["index.html", "offline.js"].includes(file) ? contents.toString().replaceAll(first, next) : contents;
  };
}

async function answersOffline(visitor) {
  visitor.site.close();
  await visitor.page.reload();
  await visitor.openSample("Online shop");
  assert.equal((await visitor.ask("What was net revenue last quarter?")).status, "verified");
}

test("after one visit the site works with its server gone", async (t) => {
  const visitor = await visit(t);
  await installed(visitor.page);
  await answersOffline(visitor);
});

test("a new release replaces the cached one whole", async (t) => {
  const visitor = await visit(t);
  await installed(visitor.page);
  const [first] = await cached(visitor.page);
  publish(visitor.site, first, "release-next");
  await visitor.page.reload();
  assert.match(await visitor.page.locator("#release").textContent(), /release-next/);
  while ((await cached(visitor.page)).includes(first)) await visitor.page.waitForTimeout(100);
  assert.deepEqual(await cached(visitor.page), ["release-next"]);
  await answersOffline(visitor);
});

test("a release that cannot be fetched whole leaves the cached one in place", async (t) => {
  const visitor = await visit(t);
  await installed(visitor.page);
  const [first] = await cached(visitor.page);
  publish(visitor.site, first, "release-next", "tieout-worker_bg.wasm");
  await visitor.page.evaluate(async () => {
    const { installing } = await (await navigator.serviceWorker.ready).update();
    while (installing && installing.state !== "redundant")
      await new Promise((next) => (installing.onstatechange = next));
  });
  await answersOffline(visitor);
  assert.ok((await visitor.page.locator("#release").textContent()).includes(first));
});
