// The files of a new project: a template's own, and those that every project needs.
import { basename, join } from "node:path";
import { fs } from "../../build/disk.ts";
import { packageRoot } from "../../build/package.ts";
import { relativePath } from "../../compiler/model/paths.ts";
import { prettyJson, readPackage } from "../project/files.ts";
import type { Tarball } from "../project/vendor.ts";

export const templates = ["calculator", "files", "notes", "connector", "reports"] as const;

type Template = (typeof templates)[number];

export interface NewProject {
  readonly name: string;
  readonly packageName: string;
  readonly template: Template;
  readonly mcpgen: Tarball;
}

export const ignoredPaths = ["node_modules/", ".env"];

/** By path from the project's root. */
export function scaffold(project: NewProject): Map<string, string | Uint8Array> {
  const files = templateFiles(project.template);
  const exampleEnv = files.get(".env.example");
  return new Map<string, string | Uint8Array>([
    ...files,
    ...(exampleEnv ? [[".env", exampleEnv] as const] : []),
    ["README.md", readme(project.name, files.get("README.md")?.toString() ?? "")],
    ["package.json", prettyJson(packageFile(project))],
    ["tsconfig.json", tsconfig],
    [".gitignore", [...ignoredPaths, "dist/", "*.mcpb", ""].join("\n")],
    [project.mcpgen.path, project.mcpgen.bytes],
  ]);
}

/** A name that npm takes, from the first of these that has Latin letters or digits. */
export function packageNameFor(...names: string[]): string {
  const slugs = names.map((name) => {
    const words = name
      .normalize("NFKD")
      .replaceAll(/\p{M}/gu, "")
      .toLowerCase()
      .match(/[a-z0-9]+/g);
    return words?.join("-").slice(0, 200);
  });
  return slugs.find((slug) => slug && slug !== "mcpgen") ?? "mcp-server";
}

function templateFiles(template: Template): Map<string, Buffer> {
  const folder = join(packageRoot, "fixtures/apps", template);
  const paths = fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => basename(path) !== ".env");
  return new Map(paths.map((path) => [relativePath(folder, path), fs.readFileSync(path)]));
}

function packageFile({ packageName, mcpgen }: NewProject): object {
  const { engines, dependencies, devDependencies } = readPackage(packageRoot);
  return {
    name: packageName,
    version: "0.1.0",
    private: true,
    type: "module",
    engines,
    scripts: {
      prebuild: "mcpgen build",
      build: "tsc",
      dev: "mcpgen dev",
      start: "mcpgen serve",
      pretest: "mcpgen build",
      test: "node --test",
    },
    dependencies: { mcpgen: `file:${mcpgen.path}` },
    devDependencies: {
      "@types/node": devDependencies?.["@types/node"],
      typescript: dependencies?.["typescript"],
    },
  };
}

const tsconfig = `{
  "compilerOptions": {
    "target": "esnext",
    "lib": ["esnext"],
    "module": "nodenext",
    "types": ["node"],
    "strict": true,
    "noUncheckedIndexedAccess": true,
    "skipLibCheck": true,
    "noEmit": true,
    "allowImportingTsExtensions": true,
    "erasableSyntaxOnly": true,
    "verbatimModuleSyntax": true
  },
  "include": ["src", "tests"]
}
`;

function readme(name: string, templateReadme: string): string {
  return `# ${name}
${templateReadme.replace(/^# .*\r?\n/, "")}
## Commands

| Command                              | Does                                             |
| ------------------------------------ | ------------------------------------------------ |
| \`npm test\`                           | Builds the server and runs the tests             |
| \`npm run build\`                      | Writes \`src/generated\` and type-checks           |
| \`npm run dev -- --inspect\`           | Opens the MCP Inspector, and reloads on an edit  |
| \`npm start\`                          | Serves on stdio; add \`-- --http 3000\` for HTTP   |
| \`npx mcpgen install claude-code\`     | Adds the server to a host; \`--help\` names others |
| \`npx mcpgen bundle --out server.mjs\` | Makes one file that runs with only Node          |

Settings and secrets go in \`.env\`, which git ignores. Commit \`src/generated\`, and \`vendor\`, which holds the mcpgen that made this project. Its manual is in \`node_modules/mcpgen/docs\`.
`;
}
