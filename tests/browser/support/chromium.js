import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/**
 * @param {string[]} names
 * @returns {string}
 */
export function findProgram(names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const found = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!found) throw new Error(`None of ${names.join(", ")} is on the PATH.`);
  return found;
}

/**
 * The system's own, or the one that $CHROMIUM names.
 * @returns {Promise<import("playwright-core").Browser>}
 */
export function launchChromium() {
  const executablePath = process.env.CHROMIUM ?? findProgram(["chromium", "chromium-browser", "google-chrome"]);
  return chromium.launch({ executablePath });
}
