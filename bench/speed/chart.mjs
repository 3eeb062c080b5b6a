// The races as an SVG bar chart: their time over ours, on a logarithmic axis that starts at 1.

import { ratiosOf } from "./report.mjs";

const SERIES = /** @type {const} */ ([
  { key: "typescript", title: "TypeScript design on Node", colour: "#2166ac" },
  { key: "others", title: "Fastest other contender", colour: "#e08214" },
]);
const [WIDTH, LABELS, TOP, ROW, BAR] = [860, 240, 64, 30, 11];

/** @param {import("./types.d.ts").Result[]} results */
export function chart(results) {
  const rows = results
    .filter(({ workload }) => workload.targets)
    .map((result) => ({ ...result.workload, ...ratiosOf(result) }));
  const powers = rows.flatMap((row) => SERIES.map(({ key }) => Math.log2(row[key])));
  const [least, most] = [Math.floor(Math.min(0, ...powers)), Math.ceil(Math.max(1, ...powers))];
  const x = (/** @type {number} */ ratio) =>
    Math.round(LABELS + ((Math.log2(ratio) - least) / (most - least)) * (WIDTH - LABELS - 50));
  const bottom = TOP + rows.length * ROW;

  const legend = SERIES.map(({ title, colour }, index) => {
    const left = LABELS + index * 220;
    return `<rect x="${left}" y="36" width="${BAR}" height="${BAR}" fill="${colour}"/><text x="${left + 16}" y="46">${title}</text>`;
  });
  const grid = Array.from({ length: most - least + 1 }, (_, index) => 2 ** (least + index)).map(
    (ratio) =>
      `<path d="M${x(ratio)} ${TOP - 6}V${bottom}" stroke="${ratio === 1 ? "#333" : "#ddd"}"/>` +
      `<text x="${x(ratio)}" y="${bottom + 16}" text-anchor="middle">${ratio}×</text>`,
  );
  const bars = rows.flatMap((row, index) => [
    `<text x="${LABELS - 10}" y="${TOP + index * ROW + 15}" text-anchor="end">${row.title}</text>`,
    ...SERIES.map(({ key, colour }, place) => {
      const [left, right] = [x(1), x(row[key])].sort((a, b) => a - b);
      const top = TOP + index * ROW + place * (BAR + 1);
      return (
        `<rect x="${left}" y="${top}" width="${right - left}" height="${BAR}" fill="${colour}"/>` +
        `<text x="${right + 4}" y="${top + 9}" font-size="10">${row[key].toFixed(2)}×</text>`
      );
    }),
  ]);
  const title = "Their time over ours: right of 1×, pi-http-native is faster";
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${bottom + 28}" font-family="sans-serif" font-size="12" fill="#222">`,
    `<title>${title}</title>`,
    `<rect width="100%" height="100%" fill="#fff"/>`,
    `<text x="${LABELS}" y="22" font-size="14" font-weight="bold">${title}</text>`,
    ...legend,
    ...grid,
    ...bars,
    "</svg>\n",
  ].join("\n");
}
