// A file of its own, because the page's policy allows no inline script.
try {
  const page = await import(new URL("tieout-page.js", import.meta.url).href);
  await page.default();
} catch (error) {
  const message = `Tieout could not start. Reload the page, or try a current Chrome, Edge, Firefox or Safari. (${error})`;
  document.getElementById("starting")?.replaceChildren(message);
}
export {};
