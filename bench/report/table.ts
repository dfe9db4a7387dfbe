import { ratio, rival, type Row, type Unit } from "./row.ts";

const digits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const whole = new Intl.NumberFormat("en");

const header = [
  "| Work | mcpgen | Against | Ratio | Target | Others |",
  "| --- | --: | --- | --: | --- | --- |",
].join("\n");

export function table(rows: readonly Row[]): string {
  return [header, ...rows.map(line)].join("\n");
}

export function line(row: Row): string {
  const { work, unit, figures, atMost } = row;
  const against = rival(row);
  const named = (name: string) => `${name}: ${amount(figures[name], unit)}`;
  const others = Object.keys(figures).filter((name) => name !== "mcpgen" && name !== against);
  const cells = [
    work,
    amount(figures.mcpgen, unit),
    against ? named(against) : "",
    against ? ratio(row).toFixed(2) : "",
    atMost === undefined ? "" : `≤ ${atMost}, ${ratio(row) <= atMost ? "met" : "**missed**"}`,
    others.map(named).join("; "),
  ];
  return `| ${cells.join(" | ")} |`;
}

function amount(value = NaN, unit: Unit): string {
  if (unit === "bytes") return `${digits.format(value / 2 ** 20)} MiB`;
  return unit === "count" ? whole.format(value) : `${digits.format(value)} ${unit}`;
}
