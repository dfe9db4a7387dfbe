/** `getHTTPStatus` gives `get_http_status`. */
export function snakeCase(name: string): string {
  return name
    .replaceAll(/([a-z\d])([A-Z])/g, "$1_$2")
    .replaceAll(/([A-Z])([A-Z](?!s(?![a-z]))[a-z])/g, "$1_$2")
    .toLowerCase();
}

/** `HTTPClient` gives `httpClient`. */
export function camelCase(name: string): string {
  const lowered = name.replace(/^[A-Z]+(?![a-z])|^[A-Z]/, (start) => start.toLowerCase());
  return lowered.replaceAll(/[-. ]+(.?)/g, (_, next: string) => next.toUpperCase());
}

/** The code of a `@throws` class: `NotFoundError` gives `not_found`. */
export function errorCode(className: string): string {
  return snakeCase(className.replace(/(?<=.)Error$/, ""));
}
