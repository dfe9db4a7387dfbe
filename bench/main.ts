import { chosenSections, options } from "./harness/options.ts";
import { setUp } from "./harness/setup.ts";
import { ratio, type Row, type Section } from "./report/row.ts";
import { line, table } from "./report/table.ts";

/** Each is a file in sections/. */
const sections = ["headline", "protocol", "guards", "soak", "scale", "commands", "growth", "wide"];

const help = `Usage: npm run bench -- [SECTION...] [options]

Sections: ${sections.join(", ")}. Default: all.

  --quick      One short round of each: enough to see that it works, not to quote.
  --write      Put the tables into docs/performance.md, and draw docs/performance.svg.
  --reuse      Measure the package that the last run installed, instead of packing it again.
  --work NAME  Use another folder than bench/.work, such as .work-2, to run beside another run.`;

const unknown = chosenSections.find((name) => !sections.includes(name));
if (unknown) stop(`There is no section "${unknown}".\n\n${help}`);
if (options.quick && options.write) stop("A --quick run is too rough for --write.");
if (options.help) console.log(help);
else await runAll(chosenSections.length > 0 ? chosenSections : sections);

async function runAll(names: string[]): Promise<void> {
  console.error("Setting up.");
  setUp();
  // Imported now, like the sections, because it needs what set-up installs.
  const { machine, publish } = await import("./report/page.ts");
  console.log(machine());

  for (const name of names) {
    try {
      const rows = await runSection((await import(`./sections/${name}.ts`)) as Section);
      if (options.write) await publish(name, rows);
    } catch (error) {
      console.error(`Section ${name} failed.`, error);
      process.exitCode = 1;
    }
  }
}

/** Progress goes to stderr, so that stdout is a Markdown document. */
async function runSection(section: Section): Promise<Row[]> {
  console.log(`\n## ${section.title}\n`);
  const start = performance.now();
  const rows: Row[] = [];
  for await (const row of section.measure()) {
    rows.push(row);
    console.error(`  ${((performance.now() - start) / 1000).toFixed(0)} s ${line(row)}`);
  }
  if (section.worstFirst) rows.sort((a, b) => ratio(b) - ratio(a));
  console.log(table(rows));
  return rows;
}

function stop(message: string): never {
  console.error(message);
  process.exit(2);
}
