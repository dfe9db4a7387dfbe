import { ratio, rival, type Row } from "./row.ts";

const width = 820;
const labelWidth = 260;
const barsWidth = 300;
const rowHeight = 30;
const top = 40;

/** A bar for each row that asks for one: mcpgen's cost, over a track that is its rival's. */
export function chart(rows: readonly Row[]): string {
  const shown = rows.filter((row) => row.chart);
  const height = top + shown.length * rowHeight + 8;
  const scale = barsWidth / Math.max(1, ...shown.map(ratio));
  const bars = shown.map((row, index) => {
    const y = top + index * rowHeight;
    const bar = (length: number, fill: string) =>
      `<rect x="${labelWidth}" y="${y}" width="${(length * scale).toFixed(1)}" height="18" rx="3" fill="${fill}"/>`;
    return [
      `<text x="${labelWidth - 10}" y="${y + 14}" text-anchor="end">${row.chart}</text>`,
      bar(1, "#d8dee4"),
      bar(ratio(row), "#0969da"),
      `<text x="${labelWidth + barsWidth + 10}" y="${y + 14}"><tspan font-weight="600">${ratio(row).toFixed(2)}</tspan> of ${rival(row)}</text>`,
    ];
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" role="img" font-family="system-ui, sans-serif" font-size="13" fill="#1f2328">`,
    `<title>mcpgen's cost as a share of its lightest peer's</title>`,
    `<rect width="100%" height="100%" rx="6" fill="#fff"/>`,
    `<text x="${labelWidth}" y="24" font-weight="600">mcpgen's cost as a share of the peer's (shorter is better)</text>`,
    ...bars.flat(),
    "</svg>\n",
  ].join("\n");
}
