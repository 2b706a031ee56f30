// The measure of a ranking.

const gainAt = (/** @type {number} */ place) => 1 / Math.log2(place + 2);
const sum = (/** @type {number[]} */ numbers) => numbers.reduce((a, b) => a + b, 0);
export const mean = (/** @type {number[]} */ numbers) => sum(numbers) / numbers.length;

/**
 * NDCG@10, where each right file gains the same.
 * @param {string[]} ranked
 * @param {string[]} right
 */
export function ndcg(ranked, right) {
  const gained = ranked.slice(0, 10).map((file, place) => (right.includes(file) ? gainAt(place) : 0));
  return sum(gained) / sum(right.slice(0, 10).map((_, place) => gainAt(place)));
}

/** As `Shape::of` has it. */
export const isReport = (/** @type {string} */ query) =>
  query.trim().includes("\n") || query.trim().split(/\s+/).length > 40;
