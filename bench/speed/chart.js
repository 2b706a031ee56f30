// Bars of how many times ahead of CodeGraph each figure is.
const [LEFT, WIDTH, ROW, BAR, TOP] = [170, 480, 38, 14, 56];
const COLOURS = ["#3d55d9", "#f2994a"];

/** @param {Record<string, Record<string, number>>} races */
export function chart(races) {
  const figures = Object.keys(Object.values(races)[0]);
  const unit = WIDTH / Math.max(...Object.values(races).flatMap(Object.values));
  const height = TOP + figures.length * ROW + 20;
  const text = (/** @type {number} */ x, /** @type {number} */ y, /** @type {string} */ words, more = "") =>
    `<text x="${Math.round(x)}" y="${y}" ${more}>${words}</text>`;
  const bars = Object.entries(races).flatMap(([name, ahead], series) => [
    text(LEFT + series * 80, 44, `■ ${name}`, `fill="${COLOURS[series]}"`),
    ...figures.flatMap((figure, row) => {
      const [y, width] = [TOP + row * ROW + series * BAR, Math.round(ahead[figure] * unit)];
      return [
        `<rect x="${LEFT}" y="${y}" width="${width}" height="${BAR - 1}" fill="${COLOURS[series]}"/>`,
        text(LEFT + width + 5, y + 11, `${ahead[figure].toFixed(1)}×`),
      ];
    }),
  ]);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="720" height="${height}" font-family="sans-serif" font-size="12" fill="#1b2133">`,
    "<title>Times ahead of CodeGraph</title>",
    '<rect width="100%" height="100%" fill="#fff"/>',
    text(LEFT, 22, "Times ahead of CodeGraph 1.6.1", 'font-size="15" font-weight="bold"'),
    ...figures.map((figure, row) => text(LEFT - 10, TOP + row * ROW + 18, figure, 'text-anchor="end"')),
    ...bars,
    `<path d="M${Math.round(LEFT + unit)} ${TOP - 4}V${height - 24}" stroke="#1b2133" stroke-dasharray="3"/>`,
    text(LEFT + unit, height - 10, "CodeGraph", 'text-anchor="middle"'),
    "</svg>\n",
  ].join("\n");
}
