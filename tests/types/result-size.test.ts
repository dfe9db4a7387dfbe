import { expect, test } from "vitest";
import * as e from "../../src/runtime/codecs/encode.ts";
import { measureResult } from "../../src/runtime/pipeline/result-size.ts";
import * as returns from "../../src/runtime/returns.ts";

const entry = { kind: "tool", name: "t", operation: { output: returns.object(e.json()) } };

test.each(["a", '"', "\\", "\0", "é", "界", "😀"])(
  "the limit is exact for a result of %j",
  (unit) => {
    const data = { text: unit.repeat(100) };
    const json = JSON.stringify(data);
    const bytes = Buffer.byteLength(json + JSON.stringify(json));
    const measure = (maxResultBytes) => measureResult(entry, data, { maxResultBytes });
    expect(measure(bytes).json).toBe(json);
    expect(() => measure(bytes - 1)).toThrow(`takes ${bytes} bytes`);
  },
);
