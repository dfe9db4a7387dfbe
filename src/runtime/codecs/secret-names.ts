// Guesses from a name that its value is a secret. Each rule takes in the one before it, and is
// wider because a wrong guess costs less. Names are in any case style: `apiKey`, `X-API-KEY`.

function lettersOf(name: string): string {
  return name.toLowerCase().replaceAll(/[^a-z0-9]/g, "");
}

/** For a field of a result, where a wrong guess stops the build. `nextPageToken` is no secret. */
export function isSecretField(name: string): boolean {
  return /(password(hash)?|secret|(secret(access)?|api|private)key|(access|refresh|session|auth)token)$/.test(
    lettersOf(name),
  );
}

/** For an assignment in a file, where the value must look like a secret too. */
export function isSecretAssignment(name: string): boolean {
  return (
    isSecretField(name) ||
    /[_-](pass|pwd)$/i.test(name) ||
    /(pass(wd|phrase)(hash)?|token|(access|signing|encryption)key)$/.test(lettersOf(name))
  );
}

/** For an `@env` variable, where a wrong guess only masks a value. */
export function isSecretVariable(name: string): boolean {
  const holdsPassword =
    /((database|db|redis|postgres|mysql|mongo|amqp)ur[il]|dsn|connectionstring)$/;
  return (
    isSecretAssignment(name) ||
    /(key|token|pass|credential)s?$/.test(lettersOf(name)) ||
    holdsPassword.test(lettersOf(name))
  );
}
