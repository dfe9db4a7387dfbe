// Finds credentials in text. A finding says where and of what kind, never the value.
import { basename, join } from "node:path";
import { envFileOf, readEnvFile } from "../../build/env-file.ts";
import { positionOf } from "../../compiler/diagnostics/render.ts";
import type { Manifest } from "../../compiler/model/manifest.ts";
import { isSecretAssignment } from "../../runtime/codecs/secret-names.ts";

export interface SecretFinding {
  readonly line: number;
  readonly kind: string;
}

/** Shapes that their issuers make recognizable on purpose. */
const tokens: Readonly<Record<string, RegExp>> = {
  "a private key": /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:\s|\\[rn])+[A-Za-z0-9+/]{20}/,
  "an AWS access key": /\b(?:AKIA|ASIA)(?![A-Z0-9]{9}EXAMPLE)[A-Z0-9]{16}\b/,
  "a GitHub token": /\b(?:gh[pousr]_[A-Za-z0-9]{36}|github_pat_\w{60})/,
  "a GitLab token": /\bglpat-[\w-]{20}/,
  "an npm token": /\bnpm_[A-Za-z0-9]{36}\b/,
  "a Slack token": /\bxox[abprs]-\d{6,20}-[\w-]{10}/,
  "a Stripe key": /\b[sr]k_live_[A-Za-z0-9]{20}/,
  "a Google API key": /\bAIza[\w-]{35}(?![\w-])/,
  "a model provider's API key": /(?<![\w-])sk-(?:ant-|proj-)[\w-]{30}|\bsk-[A-Za-z0-9]{32}/,
};

const placeholder = /example|sample|change.?me|your|placeholder|dummy|fake|test|xxx|[<$]|\.\.\./i;
const assignment = /(?<![\w-])([\w-]{1,80})["']?[ \t]*[:=][ \t]*(["'`]?)([^\s"'`]{1,500})/g;
const urlPassword = /:\/\/[^\s/:@"']{0,100}:([^\s/@"']{1,200})@/g;

/** `known` maps the names of the project's own secret variables to their values. */
export function findSecrets(
  path: string,
  text: string,
  known: ReadonlyMap<string, string>,
): SecretFinding[] {
  const isEnvFile = /^\.env(?!.*\.(?:example|sample|template)$)(?:\.|$)/.test(basename(path));
  const isSecret = (value: string): boolean =>
    (isEnvFile || looksRandom(value)) && !placeholder.test(value);

  const kindIn = (line: string): string | undefined => {
    for (const [name, value] of known) if (line.includes(value)) return `the value of ${name}`;
    for (const [, name = "", quote, value = ""] of line.matchAll(assignment)) {
      const isLiteral = quote !== "" || !/\.[cm]?[jt]sx?$/.test(path);
      if (isLiteral && isSecret(value) && isSecretAssignment(name)) return `a value for ${name}`;
    }
    const hasPassword = line.matchAll(urlPassword).some(([, value = ""]) => isSecret(value));
    return hasPassword ? "a password in a URL" : undefined;
  };

  const kinds = new Map<number, string>();
  for (const [index, line] of text.split("\n").entries()) {
    const kind = isEnvFile && line.startsWith("#") ? undefined : kindIn(line);
    if (kind) kinds.set(index + 1, kind);
  }
  for (const [kind, pattern] of Object.entries(tokens)) {
    const offset = text.search(pattern);
    if (offset >= 0) kinds.set(positionOf(text, offset).line, kind);
  }
  return [...kinds].map(([line, kind]) => ({ line, kind })).toSorted((a, b) => a.line - b.line);
}

/** The secrets in the project's `.env`, by name, less the stand-ins copied from its example. */
export function projectSecrets(root: string, manifests: readonly Manifest[]): Map<string, string> {
  const example = readEnvFile(join(root, ".env.example"));
  const declared = manifests.flatMap(({ variables }) => variables.filter(({ secret }) => secret));
  const entries = Object.entries(readEnvFile(envFileOf(root))).flatMap(([name, value = ""]) => {
    const isSecret = isSecretAssignment(name) || declared.some((it) => it.name === name);
    const isStandIn = value === example[name] && !looksRandom(value);
    return isSecret && value.length >= 8 && !isStandIn ? [[name, value] as const] : [];
  });
  return new Map(entries);
}

/** Long, and with letters and digits that alternate more than they do in words and versions. */
function looksRandom(value: string): boolean {
  if (!/^[\w+/=.~!@#%^&*-]{16,}$/.test(value)) return false;
  return (value.match(/[A-Za-z]\d|\d[A-Za-z]/g)?.length ?? 0) >= 4;
}
