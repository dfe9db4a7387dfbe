import { isSecretVariable } from "./codecs/secret-names.ts";

/** Shorter values, such as a port or `true`, would match innocent text. */
const shortestSecret = 8;

/** The values that no message may show, each with the variable that it came from. */
export class Secrets {
  readonly #names = new Map<string, string>();
  readonly #shortPasswords = new Map<string, string>();
  #pattern: RegExp | undefined;

  add(name: string, value: string, isPassword = isSecretVariable(name)): void {
    if (value.length < shortestSecret) {
      if (isPassword && value !== "") this.#shortPasswords.getOrInsert(value, name);
      return;
    }
    // Errors quote a value as it is, inside JSON, or inside a URL, which has three spellings.
    const text = value.toWellFormed();
    const inJson = JSON.stringify(value).slice(1, -1);
    const inQuery = new URLSearchParams({ _: text }).toString().slice(2);
    for (const form of [value, inJson, inQuery, encodeURI(text), encodeURIComponent(text)]) {
      this.#names.getOrInsert(form, name);
    }
    this.#pattern = undefined;
    // A driver that fails to connect prints its URL normalised, or only the password.
    const password = value.includes("@") ? URL.parse(value)?.password : undefined;
    if (password) this.add(name, password, true);
  }

  addAll(others: Secrets): void {
    for (const [value, name] of others.#names) this.#names.getOrInsert(value, name);
    for (const [value, name] of others.#shortPasswords) this.add(name, value, true);
    this.#pattern = undefined;
  }

  /** Replaces each value with `$NAME`. */
  redact(text: string): string {
    if (this.#names.size === 0) return text;
    this.#pattern ??= new RegExp(
      [...this.#names.keys()]
        .sort((a, b) => b.length - a.length)
        .map((value) => RegExp.escape(value))
        .join("|"),
      "g",
    );
    return text.replace(this.#pattern, (value) => `$${this.#names.get(value)}`);
  }

  /**
   * For an exception's text, where a driver may quote even a short password. Other messages often
   * repeat what a caller sent, and masking there would let that caller test guesses.
   */
  redactException(text: string): string {
    let redacted = this.redact(text);
    for (const [value, name] of this.#shortPasswords) {
      const word = new RegExp(String.raw`(?<![\w$])${RegExp.escape(value)}(?!\w)`, "g");
      redacted = redacted.replace(word, () => `$${name}`);
    }
    return redacted;
  }

  /** Any value as JSON, with every string in it redacted. A log call must not fail its method. */
  redactJson(value: unknown): unknown {
    const simplify = (_: string, part: unknown): unknown => {
      const plain = part instanceof Error ? part.message : part;
      if (typeof plain === "bigint") return String(plain);
      return typeof plain === "string" ? this.redact(plain) : plain;
    };
    try {
      const text = JSON.stringify(value, simplify) as string | undefined;
      return text === undefined ? undefined : JSON.parse(text);
    } catch {
      return "A value that JSON cannot hold.";
    }
  }
}
