// Compares the rows of two results, as values rather than as text.

/**
 * @param {unknown[][]} wanted
 * @param {unknown[][]} got
 * @param {boolean} ordered
 * @returns {boolean}
 */
export function sameRows(wanted, got, ordered) {
  const left = [...got];
  const isTaken = (/** @type {unknown[]} */ row) => {
    const candidates = ordered ? left.slice(0, 1) : left;
    const at = candidates.findIndex((own) => own.length === row.length && row.every((cell, i) => sameCell(cell, own[i])));
    return at >= 0 && left.splice(at, 1);
  };
  return wanted.every(isTaken) && left.length === 0;
}

/**
 * @param {unknown} wanted
 * @param {unknown} got
 * @returns {boolean}
 */
function sameCell(wanted, got) {
  if (typeof wanted === "bigint") return sameCell(Number(wanted), got);
  if (typeof wanted === "number" && typeof got === "bigint" && Number.isInteger(wanted)) return wanted === Number(got);
  if (typeof wanted === "number" && (typeof got === "number" || typeof got === "bigint")) {
    return Math.abs(wanted - Number(got)) <= Math.max(1e-9, 1e-6 * Math.abs(wanted));
  }
  const plain = (/** @type {unknown} */ cell) =>
    typeof cell === "string" ? cell.replace(/^(\d{4}-\d\d-\d\d)T/, "$1 ").replace(/ 00:00:00$/, "").replace(/(:\d\d\.\d*?[1-9])0+$/, "$1") : cell;
  return plain(wanted) === plain(got);
}
