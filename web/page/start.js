// A file of its own, because the page's policy allows no inline script.
try {
  const [page] = await Promise.all(["tieout-page.js", "worker.js"].map((file) => import(new URL(file, import.meta.url).href)));
  await page.default();
} catch (error) {
  const message = `Tieout could not start. Reload the page, or try a current Chrome, Edge, Firefox or Safari. (${error})`;
  document.getElementById("starting")?.replaceChildren(message);
}
export {};
