// A worker's faults are data. This words one in English, closely enough for a test to look for a phrase in it.
import { readFileSync, readdirSync } from "node:fs";

/**
 * @typedef {{code: string, arguments: [string, Argument][]}} Message
 * @typedef {{Text?: string, Message?: Message, List?: Argument[]}} Argument
 */

const FOLDER = new URL("../../../crates/messages/catalogue/en/", import.meta.url);
const lines = readdirSync(FOLDER).flatMap((file) => readFileSync(new URL(file, FOLDER), "utf8").split("\n"));
const templates = new Map(lines.map((line) => [line.split(" = ")[0], line.slice(line.indexOf(" = ") + 3)]));

/**
 * @param {Message} message
 * @returns {string}
 */
export function words({ code, arguments: given }) {
  const values = new Map(given.map(([name, argument]) => [name, written(argument)]));
  return (templates.get(code) ?? code).replace(/\{(\w+)(?::\w+)?\}/g, (slot, name) => values.get(name) ?? slot);
}

/**
 * @param {Argument} argument
 * @returns {string}
 */
function written({ Text, Message, List = [] }) {
  return Text ?? (Message ? words(Message) : List.map(written).join(", "));
}
