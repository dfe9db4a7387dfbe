import * as fc from "fast-check";
import { expect, test } from "vitest";
import { stringFormats } from "../../src/runtime/codecs/string-formats.ts";
import { oracle } from "./support.ts";

const valid = {
  date: ["2028-02-29", "0001-12-31"],
  "date-time": ["2030-01-31T23:59:59.123+05:30", "2030-01-31t09:30:00z"],
  duration: ["P1Y2M3DT4H5M6S", "P2W", "PT1M"],
  email: ["a.b+c@mail.example.com"],
  hostname: ["localhost", "a-b.example.com."],
  ipv4: ["192.168.0.255"],
  ipv6: ["::1", "2001:db8::8:1.2.3.4", "1:2:3:4:5:6:7:8"],
  "json-pointer": ["", "/a~1b/0"],
  regex: ["^(a|b)+$"],
  time: ["09:30:00Z", "23:59:59.5-08:00"],
  uri: ["https://u:p@[::1]:80/a%20b?c=d#e", "mailto:a@b.c", "file:///a"],
  "uri-reference": ["../a?b#c", "", "//host/a"],
  uuid: ["123E4567-e89b-12d3-a456-426614174000"],
};

const edit = fc.tuple(
  fc.nat(),
  fc.nat(2),
  fc.constantFrom("", ..."0369aZTP:/?#@[]%.-+~ \\\né".split("")),
);

test.each(Object.keys(stringFormats))(
  "%s takes its values, and none that Ajv refuses",
  async (format) => {
    const [check, complaints] = [stringFormats[format], oracle({ type: "string", format })];
    expect(valid[format].filter((text) => !check(text))).toEqual([]);
    const edited = fc
      .tuple(fc.constantFrom(...valid[format]), fc.array(edit, { maxLength: 3 }))
      .map(([text, edits]) =>
        edits
          .reduce(
            (all, [at, cut, put]) => all.toSpliced(at % (all.length + 1), cut, put),
            text.split(""),
          )
          .join(""),
      );
    const samples = await fc.sample(edited, { seed: 1, numRuns: 2000 });
    expect(samples.filter((text) => check(text) && complaints(text).length > 0)).toEqual([]);
  },
);
