// The values of `@format`. Each check is at least as strict as the RFC that JSON Schema cites.

function isDate(text: string): boolean {
  if (!/^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])$/.test(text)) return false;
  const day = Number(text.slice(8));
  // 30 February parses, as a day in March.
  return day <= 28 || new Date(text).getUTCDate() === day;
}

function isTime(text: string): boolean {
  return /^([01]\d|2[0-3])(:[0-5]\d){2}(\.\d{1,9})?(z|[+-]([01]\d|2[0-3]):[0-5]\d)$/i.test(text);
}

function isHostname(text: string): boolean {
  return text.length <= 253 && /^((?!-)[a-z\d-]{1,63}(?<!-)(\.|$))+$/i.test(text);
}

function isEmail(text: string): boolean {
  const at = text.indexOf("@");
  if (at < 1 || at > 64 || !/^([\w!#$%&'*+/=?^`{|}~-]+(\.(?!@)|(?=@)))+@/.test(text)) return false;
  const host = text.slice(at + 1);
  return host.includes(".") && !host.endsWith(".") && isHostname(host);
}

function isIpv4(text: string): boolean {
  return /^((25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)(\.(?!$)|$)){4}$/.test(text);
}

function isIpv6(text: string): boolean {
  return /^[\da-f:.]{2,45}$/i.test(text) && URL.canParse(`http://[${text}]`);
}

/** RFC 3986: an optional scheme and authority, then a path, a query and a fragment. */
function isUriReference(text: string): boolean {
  if (/[^\w.~!$&'()*+,;=:@/?#[\]%-]|%(?![\da-f]{2})/i.test(text)) return false;
  const [head = "", scheme, authority] =
    /^([a-z][a-z\d+.-]*:)?(?:\/\/([^/?#]*))?/i.exec(text) ?? [];
  const tail = text.slice(head.length);
  if (/[[\]]/.test(tail) || tail.indexOf("#") !== tail.lastIndexOf("#")) return false;
  if (authority === undefined) return scheme ? /^[^?#]/.test(tail) : !/^[^/?#:]*:/.test(tail);
  const host = /^(?:[^@[\]]*@)?(?:\[([^\]]*)\]|[^@:[\]]*)(?::\d*)?$/.exec(authority);
  return host !== null && (host[1] === undefined || isIpv6(host[1]));
}

function isPattern(text: string): boolean {
  try {
    return new RegExp(text, "u") instanceof RegExp;
  } catch {
    return false;
  }
}

export const stringFormats = {
  date: isDate,
  "date-time": (text) =>
    /^.{10}t/i.test(text) && isDate(text.slice(0, 10)) && isTime(text.slice(11)),
  duration: (text) =>
    /^P(\d+W|(?!$)(\d+Y)?(\d+M)?(\d+D)?(T(?!$)(\d+H)?(\d+M)?(\d+S)?)?)$/.test(text),
  email: isEmail,
  hostname: isHostname,
  ipv4: isIpv4,
  ipv6: isIpv6,
  "json-pointer": (text) => /^(\/|$)/.test(text) && !/~(?![01])/.test(text),
  regex: isPattern,
  time: isTime,
  uri: (text) => /^[a-z][a-z\d+.-]*:/i.test(text) && isUriReference(text),
  "uri-reference": isUriReference,
  uuid: (text) => /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(text),
} satisfies Record<string, (text: string) => boolean>;

export type StringFormat = keyof typeof stringFormats;

/** For the formats that a model may not get right from the name alone. */
export const formatExamples: Readonly<Record<string, string>> = {
  date: "2030-01-31",
  "date-time": "2030-01-31T09:30:00Z",
  duration: "P1DT2H",
  time: "09:30:00Z",
  uri: "https://example.com/a%20b",
};
