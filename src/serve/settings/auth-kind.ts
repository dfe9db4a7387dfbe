import { isRecord } from "../../runtime/codecs/json.ts";
import { isLoopback } from "../loopback.ts";
import { BadValue, listOf, scope, text, type Kind } from "./kinds.ts";
import type { Auth, AuthFunction, JwtAuth, NamedKey } from "./options.ts";

export const auth: Kind<Auth> = {
  placeholder: "none|JSON",
  expected: '"none", { "keys": [...] }, { "jwt": {...} } or a function',
  read(value) {
    if (value === "none" || typeof value === "function") return value as "none" | AuthFunction;
    const schemes = typeof value === "string" ? parseJson(value) : value;
    if (!isRecord(schemes)) return undefined;
    const { keys, jwt } = fieldsOf(schemes, "auth", ["keys", "jwt"]);
    if (keys === undefined && jwt === undefined) return undefined;
    return {
      keys: keys === undefined ? undefined : readKeys(keys),
      jwt: jwt === undefined ? undefined : readJwt(jwt),
    };
  },
};

/** Keys fetched over plain HTTP could be swapped on the way. */
const keySetUrl: Kind<string> = {
  expected: "an https URL (or http on loopback)",
  read(value) {
    const url = typeof value === "string" ? URL.parse(value) : null;
    const isSafe =
      url?.protocol === "https:" || (url?.protocol === "http:" && isLoopback(url.hostname));
    return isSafe ? url.href : undefined;
  },
};

/** Strict, so that a key pasted in its place is refused and never printed. */
const variableName: Kind<string> = {
  expected: "the name of the variable that holds the key, such as ADA_KEY",
  read: (value) =>
    typeof value === "string" && /^[A-Z_][A-Z\d_]*$/.test(value) ? value : undefined,
};

function readJwt(value: unknown): JwtAuth {
  const { issuer, audience, jwks } = fieldsOf(value, "auth.jwt", ["issuer", "audience", "jwks"]);
  return {
    issuer: required(text, issuer, "auth.jwt.issuer"),
    audience: required(text, audience, "auth.jwt.audience"),
    jwks: required(keySetUrl, jwks, "auth.jwt.jwks"),
  };
}

function readKeys(value: unknown): NamedKey[] {
  if (!Array.isArray(value) || value.length === 0) {
    throw new BadValue("auth.keys must list at least one { id, env, scopes }");
  }
  return value.map((key: unknown, index) => {
    const place = `auth.keys[${index}]`;
    const { id, env, scopes = [] } = fieldsOf(key, place, ["id", "env", "scopes"]);
    return {
      id: required(text, id, `${place}.id`),
      env: required(variableName, env, `${place}.env`),
      scopes: required(listOf(scope), scopes, `${place}.scopes`),
    };
  });
}

function fieldsOf(value: unknown, place: string, names: string[]): Record<string, unknown> {
  if (!isRecord(value)) throw new BadValue(`${place} must be an object`);
  const stranger = Object.keys(value).find((name) => !names.includes(name));
  if (stranger === undefined) return value;
  throw new BadValue(`${place} has no key "${stranger}"; it takes ${names.join(", ")}`);
}

function required<Value>(kind: Kind<Value>, value: unknown, place: string): Value {
  const read = kind.read(value);
  if (read !== undefined) return read;
  throw new BadValue(
    `${place} ${value === undefined ? "is required" : `must be ${kind.expected}`}`,
  );
}

function parseJson(source: string): unknown {
  try {
    return JSON.parse(source);
  } catch {
    return undefined;
  }
}
