import { existsSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { connect, errorOf, startHttp } from "../support/clients.ts";
import { scratchFolder } from "../support/project.ts";
import { codeOf, dataOf, exampleOf, mainOf, toolNames } from "./support.ts";

const main = mainOf("notes");
const reading = ["database_usage", "get_note", "search_notes"];

test("with nothing set, it keeps its notes in the home folder, and only reads them", async () => {
  const home = scratchFolder();
  const target = { main, cwd: "/", env: { HOME: home } };
  const args = ["--modes", "read,write", "--scopes", "notes:write"];
  const writer = await connect("v1", { ...target, args });
  const note = await dataOf(writer, "add_note", { title: "Kept", body: "On disk" });
  await writer.close();

  const reader = await connect("v2 modern", target);
  expect(await toolNames(reader)).toEqual(reading);
  expect(await dataOf(reader, "get_note", { id: note.id })).toEqual(note);
  expect(existsSync(join(home, ".mcp-notes/notes.db"))).toBe(true);
});

describe("under config.example.json", () => {
  const keyOf = (role) => `${role}-key-0123456789abcdef`;
  let url, reader, editor, admin;
  beforeAll(async () => {
    const env = {
      NOTES_DATABASE: ":memory:",
      MCPGEN_CONFIG: exampleOf("notes", "config.example.json"),
      NOTES_READER_KEY: keyOf("reader"),
      NOTES_EDITOR_KEY: keyOf("editor"),
      NOTES_ADMIN_KEY: keyOf("admin"),
    };
    ({ url } = await startHttp(main, { env }));
    const as = (role, kind) =>
      connect(kind, { url, headers: { authorization: `Bearer ${keyOf(role)}` } });
    reader = await as("reader", "v1");
    editor = await as("editor", "v2 legacy");
    admin = await as("admin", "v2 modern");
  });

  const titles = async (args) =>
    (await dataOf(reader, "search_notes", args)).result.map(({ title }) => title);

  test("each key lists what its scopes allow, and no key gets nothing", async () => {
    const editing = [...reading, "add_note", "edit_note"];
    expect(await toolNames(reader)).toEqual(reading);
    expect(await toolNames(editor)).toEqual(editing.toSorted());
    expect(await toolNames(admin)).toEqual([...editing, "database_compact", "delete_note"].sort());
    expect((await fetch(url, { method: "POST", body: "{}" })).status).toBe(401);
  });

  test("a note is added, edited and deleted, each by a key that may", async () => {
    const draft = { title: "Plan", body: "First" };
    expect(await codeOf(reader, "add_note", draft)).toBe("permission_denied");
    const { id, ...added } = await dataOf(editor, "add_note", draft);
    expect(added).toMatchObject({ ...draft, pinned: false, author: "editor" });

    const edited = await dataOf(editor, "edit_note", { id, pinned: true, body: "" });
    expect(edited).toMatchObject({ title: "Plan", body: "", pinned: true });

    expect(await codeOf(editor, "delete_note", { id })).toBe("permission_denied");
    await dataOf(admin, "delete_note", { id });
    expect(errorOf(await reader.call("get_note", { id }))).toEqual({
      code: "not_found",
      message: `There is no note ${id}. Call search_notes to find the right one.`,
    });
  });

  test("a search takes its text literally, in any letter case, and gives no bodies", async () => {
    await dataOf(editor, "add_note", { title: "École", body: "100% shared", pinned: true });
    await dataOf(editor, "add_note", { title: "会议", body: "it's shared" });
    expect(await titles({ text: "éCOLE" })).toEqual(["École"]);
    expect(await titles({ text: "%" })).toEqual(["École"]);
    expect(await titles({ text: "'s" })).toEqual(["会议"]);
    expect(await titles({ text: "shared" })).toEqual(["École", "会议"]);
    expect(await titles({ text: "shared", limit: 1, offset: 1 })).toEqual(["会议"]);
    expect((await dataOf(reader, "search_notes")).result[0]).not.toHaveProperty("body");
  });

  test("constraints survive Pick and Partial", async () => {
    expect(await codeOf(editor, "add_note", { title: "", body: "" })).toBe("invalid_arguments");
    expect(await codeOf(editor, "edit_note", { id: 0 })).toBe("invalid_arguments");
  });

  test("both classes see one database, and compacting it is rate limited", async () => {
    const before = await dataOf(admin, "database_usage");
    const { id } = await dataOf(admin, "add_note", { title: "Big", body: "x".repeat(90_000) });
    expect((await dataOf(admin, "database_usage")).notes).toBe(before.notes + 1);
    await dataOf(admin, "delete_note", { id });
    expect((await dataOf(admin, "database_usage")).freeBytes).toBeGreaterThan(0);

    expect((await dataOf(admin, "database_compact")).freeBytes).toBe(0);
    await dataOf(admin, "database_compact");
    expect(await codeOf(admin, "database_compact")).toBe("rate_limited");
  });
});
