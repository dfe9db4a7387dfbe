import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { connect, errorOf } from "../support/clients.ts";
import { repository, scratchFolder, writeFiles } from "../support/project.ts";

const folder = scratchFolder();
const client = await connect("v2 modern", {
  main: join(repository, "generated/reports/main.ts"),
  env: { REPORTS_FOLDER: folder, MCPGEN_MODES: "read,write" },
});
const line = (product, amount = 1) =>
  JSON.stringify({ date: "2026-01-01", region: "r", product, amount });
const exported = async (source) => {
  const { structuredContent } = await client.call("export_sales", { source });
  return readFileSync(join(folder, structuredContent.file), "utf8");
};

test("a new folder has a sample, which is exported with progress", async () => {
  const reports = [];
  const onprogress = (report) => reports.push(report);
  const { structuredContent } = await client.call(
    "export_sales",
    { source: "sample" },
    { onprogress },
  );
  expect(structuredContent).toEqual({ file: "exports/sample/all.csv", rows: 5000 });
  const [{ bytes }] = (await client.call("list_sources", {})).structuredContent.result;
  expect(reports[0]).toMatchObject({ total: bytes, message: "0 rows written" });
});

test("the analysis gives the mean, inside its interval", async () => {
  writeFiles(folder, {
    "few.jsonl": [10, 20, 30, 40].map((amount) => line("a", amount)).join("\n"),
  });
  const { regions } = (await client.call("analyze_sales", { source: "few" })).structuredContent;
  expect(regions).toMatchObject([{ region: "r", sales: 4, mean: 25 }]);
  expect(regions[0].low >= 10 && regions[0].low < 25 && regions[0].high > 25).toBe(true);
});

test("text stays text in the CSV, and a BOM or CRLF changes nothing", async () => {
  const lines = [line("=1+1"), line('a "b",\nc'), line("桌子", -2)];
  writeFiles(folder, {
    "clean.jsonl": lines.join("\n"),
    "saved.jsonl": `\uFEFF${lines.join("\r\n")}\r\n\r\n`,
  });
  const rows = ["'=1+1,1", '"a ""b"",\nc",1', "桌子,-2"].map((end) => `2026-01-01,r,${end}\r\n`);
  expect(await exported("clean")).toBe(`date,region,product,amount\r\n${rows.join("")}`);
  expect(await exported("saved")).toBe(await exported("clean"));
});

test("a bad line leaves the last export alone", async () => {
  writeFiles(folder, { "data.jsonl": line("a") });
  const before = await exported("data");
  writeFiles(folder, { "data.jsonl": `${line("b")}\nnull\n${`${line("c")}\n`.repeat(5000)}` });
  expect(errorOf(await client.call("export_sales", { source: "data" })).code).toBe("bad_source");
  expect(readdirSync(join(folder, "exports/data"))).toEqual(["all.csv"]);
  expect(readFileSync(join(folder, "exports/data/all.csv"), "utf8")).toBe(before);
});

test("no name leads out of the folder", async () => {
  writeFiles(folder, { "...jsonl": line("a") });
  for (const source of ["../sample", ".."]) {
    expect(errorOf(await client.call("export_sales", { source })).code).toBe("not_found");
  }
  const { structuredContent } = await client.call("export_sales", {
    source: "sample",
    region: "../../x",
  });
  expect(structuredContent).toEqual({ file: "exports/sample/region-..%2F..%2Fx.csv", rows: 0 });
});
