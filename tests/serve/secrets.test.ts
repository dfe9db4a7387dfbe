import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Secrets } from "../../src/runtime/secrets.ts";

test("a value is redacted as it is, inside JSON and inside a URL", async () => {
  const property = fc.property(fc.string({ minLength: 8 }), (value) => {
    const secrets = new Secrets();
    secrets.add("NAME", value);
    for (const form of [
      value,
      JSON.stringify(value).slice(1, -1),
      encodeURIComponent(value),
      encodeURI(value),
      new URLSearchParams([["", value]]).toString().slice(1),
    ]) {
      expect(secrets.redact(`«${form}»`)).toBe("«$NAME»");
    }
  });
  await fc.assert(property, { seed: 1 });
});

test("a log value of any kind becomes redacted JSON", () => {
  const secrets = new Secrets();
  secrets.add("KEY", "long-enough");
  const cycle = [];
  cycle.push(cycle);
  expect(secrets.redactJson({ n: 1n, error: new Error("long-enough") })).toEqual({
    n: "1",
    error: "$KEY",
  });
  expect(secrets.redactJson(cycle)).toBe("A value that JSON cannot hold.");
});

test("a URL's password is redacted by itself, and a short value is not", () => {
  const secrets = new Secrets();
  secrets.add("DATABASE_URL", "postgres://app:correct-horse@db/app");
  secrets.add("PORT", "5432");
  expect(secrets.redact("correct-horse on 5432")).toBe("$DATABASE_URL on 5432");
});

test("a short password is masked in an exception, and only as a whole word", () => {
  const secrets = new Secrets();
  secrets.add("DB_PASSWORD", "hunter2");
  secrets.add("CACHE", "redis://:pw1@cache");
  secrets.add("PORT", "5432");
  const text = "hunter2, hunter22 and pw1 failed on 5432";
  expect(secrets.redactException(text)).toBe("$DB_PASSWORD, hunter22 and $CACHE failed on 5432");
  expect(secrets.redact(text)).toBe(text);
});
