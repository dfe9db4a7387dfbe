import { truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findSecrets } from "../../src/cli/project/secrets.ts";
import { checkSecrets } from "../../src/cli/quality/repository.ts";
import { scratchFolder, writeFiles } from "../support/project.ts";

// Put together here, so that this file holds nothing that looks like a credential.
const random = "k3J9x7Q2".repeat(5);
const known = new Map([["CRM_LOGIN", "correct horse"]]);

test.each([
  ["src/a.ts", `const apiKey = "${random}";`, "a value for apiKey"],
  ["config.json", `{ "client_secret": "${random}" }`, "a value for client_secret"],
  ["ci.yml", `  NPM_TOKEN: ${random}`, "a value for NPM_TOKEN"],
  [".env", "DB_PASSWORD=hunter2\r", "a value for DB_PASSWORD"],
  [".env", "DB_PASS=hunter2", "a value for DB_PASS"],
  [".env", "KEY_PASSPHRASE=hunter2", "a value for KEY_PASSPHRASE"],
  ["src/a.ts", `const signingKey = "${random}";`, "a value for signingKey"],
  [".env.production", "DB=postgres://app:hunter2@db/app", "a password in a URL"],
  ["README.md", `Use ghp_${random.slice(0, 36)}.`, "a GitHub token"],
  ["id", `-----BEGIN PRIVATE KEY-----\n${random}`, "a private key"],
  ["src/a.ts", 'login("correct horse")', "the value of CRM_LOGIN"],
])("finds a secret in %s: %#", (path, text, kind) => {
  expect(findSecrets(path, `\n${text}\n`, known)).toEqual([{ line: 2, kind }]);
});

test.each([
  ["src/a.ts", "const apiKey = process.env.API_KEY;"],
  ["src/a.ts", "const token = base64UrlEncode2x4y6z(bytes);"],
  ["src/a.ts", 'if (text.startsWith("-----BEGIN PRIVATE KEY-----")) parse(text);'],
  ["tests/a.test.ts", 'const user = { password: "hunter2" };'],
  [".env.example", "API_KEY=replace-me"],
  [".env", "# API_KEY=abc\nAPI_KEY=\nPORT=3000"],
  [".env", "CACHE_BYPASS=true"],
  ["compose.yml", "url: postgres://postgres:postgres@localhost/app"],
  ["package-lock.json", `"integrity": "sha512-${random}"`],
])("sees none in %s: %#", (path, text) => {
  expect(findSecrets(path, text, known)).toEqual([]);
});

test("a large file is searched, and one that is too large is named", async () => {
  const root = scratchFolder();
  writeFiles(root, { "dump.sql": `${" ".repeat(2 ** 22)}\napi_key = '${random}'`, "film.mp4": "" });
  truncateSync(join(root, "film.mp4"), 2 ** 25 + 1);
  const findings = await checkSecrets(root, []);
  expect(findings.map(({ message }) => message).toSorted()).toEqual([
    "dump.sql:2 holds a value for api_key, and git would commit it.",
    "film.mp4 is over 32 MiB, and was not searched.",
  ]);
});
