import { join } from "node:path";
import { expect, test } from "vitest";
import { readEnvFile } from "../../src/build/run.ts";
import { scratchFolder, writeFiles } from "../support/project.ts";

const text = "OWNER=Åda\nLIMIT=3\n";

function read(content) {
  const folder = scratchFolder();
  writeFiles(folder, { ".env": content });
  return readEnvFile(join(folder, ".env"));
}

test.for([text, `\uFEFF${text}`, text.replaceAll("\n", "\r\n"), text.trim()])(
  "a .env of %j is read",
  (content) => {
    expect({ ...read(content) }).toEqual({ OWNER: "Åda", LIMIT: "3" });
  },
);

test.for([
  [".env is not UTF-8", Buffer.from(`\uFEFF${text}`, "utf16le")],
  [".env is not UTF-8", Buffer.from(text, "utf16le").swap16()],
  [".env ends its lines with CR alone", text.replaceAll("\n", "\r")],
])("refused: %s", ([message, content]) => {
  expect(() => read(content)).toThrow(message);
});
