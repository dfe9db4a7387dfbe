// Each row: a type, with any declarations before it; JSON that it takes and gives back unchanged;
// and JSON that it refuses.
const json = JSON.parse;

export const table = [
  // Primitives and literals
  ["string", ["", "é😀"], [1, null, {}, []]],
  ["number", [0, -1.5, 1e300], ["x", "", "0x10", " 1", "9007199254740993", true, null]],
  ["boolean", [true, false], [0, 1, "yes"]],
  ["null", [null], [0, "null"]],
  ['"a" | "b" | 3 | true', ["a", 3, true], ["c", 4, false]],
  ["-1 | 0.5", [-1, 0.5], [1]],
  ['"a" | (string & {})', ["a", "other"], [1]],
  ['enum Color { Red = "red", Blue = "blue" }\nColor', ["red"], ["green", 0]],
  ["enum Level { Low = 0, High = 5 }\nLevel", [0, 5], [1, "Low"]],
  ['const enum One { Only = "x" }\nOne', ["x"], ["y"]],
  ['enum Mixed { A = 1, B = "b" }\nMixed.B | null', ["b", null], [1]],
  ['enum Key { A = "a", B = "b" }\nRecord<Key, number>', [{ a: 1, b: 2 }], [{ a: 1 }]],
  ['const all = ["x", "y"] as const;\n(typeof all)[number]', ["y"], ["z"]],
  ['string & { readonly __brand: "Id" }', ["id"], [1]],
  ["declare const tag: unique symbol;\nnumber & { [tag]: true }", [1], ["x"]],
  ['{ id: string } & { __brand: "User" }', [{ id: "a" }], [{ id: "a", __brand: "User" }]],
  ['Date & { __brand: "Day" }', ["2030-01-01T00:00:00.000Z"], ["x"]],
  ["`user_${string}`", ["user_1", "user_\n"], ["admin_1"]],
  ["`${number}px`", ["1px", "-1.5px"], ["px", "1pxx"]],
  ["`${string}.${string}.(${bigint})`", ["a.b.(1)", "a.b.c.(1)"], ["a.(1)", "a.b.(1.5)"]],
  ["`${string}-${string}]${string}`", ["a-b]c"], ["a]b-c"]],
  ['`${"a" | "b"}-${1 | 2}`', ["a-2"], ["c-1"]],
  ["Uppercase<string>", ["AB1"], ["Ab"]],

  // Values that are strings on the wire
  [
    "Date",
    ["2030-01-31T09:30:00.000Z"],
    ["2030-01-31", "2030-01-31T09:30:00", "2030-02-30T00:00:00Z", 0],
  ],
  ["Readonly<Date>", ["2030-01-31T09:30:00.000Z"], [{}]],
  ["Readonly<Omit<Date, `set${string}`>>", ["2030-01-31T09:30:00.000Z"], [{}]],
  ["Readonly<ReadonlyMap<string, Readonly<Set<number>>>>", [{ a: [1] }], [{ a: ["x"] }]],
  ["bigint", ["-123456789012345678901234567890"], ["1.5", "", "0x1", 2 ** 53]],
  ["Uint8Array", ["AAEC", ""], ["!", [1]]],
  ["Buffer", ["aGk="], ["é"]],
  ["URL", ["https://example.com/a?b=c#d"], ["example.com", ""]],
  ['import type { URL as Link } from "node:url";\nLink', ["https://example.com/"], ["x"]],
  ["Temporal.Instant", ["2030-01-31T09:30:00Z"], ["2030-01-31T09:30:00"]],
  ["Temporal.PlainDate", ["2030-01-31"], ["2030-01-31T09:30:00", "2030-02-30"]],
  ["Temporal.PlainTime", ["09:30:00"], ["09:30:00+01:00", "25:00"]],
  ["Temporal.PlainDateTime", ["2030-01-31T09:30:00"], ["2030-01-31T09:30:00+01:00", "2030-01-31"]],
  ["Temporal.ZonedDateTime", ["2030-01-31T09:30:00+01:00[Europe/Paris]"], ["2030-01-31T09:30:00Z"]],
  ["Temporal.Duration", ["P1DT2H", "-PT0.5S"], ["1 day"]],
  ["interface Date { day: number }\nDate", [{ day: 1 }], ["2030-01-31T09:30:00Z"]],

  // Lists
  ["readonly (string | null)[]", [[], ["a", null]], [[1], "a", {}]],
  ["(number | undefined)[]", [[1, null]], [["a"]]],
  ["never[]", [[]], [[1]]],
  ["[]", [[]], [[1]]],
  ["[x: number, y: string]", [[1, "a"]], [[1], ["a", 1], [1, "a", 2]]],
  ["readonly [string, number?, boolean?]", [["a"], ["a", 1], ["a", 1, true]], [[], ["a", true]]],
  [
    '["go", ...number[], "end"]',
    [
      ["go", "end"],
      ["go", 1, 2, "end"],
    ],
    [["go"], ["go", 1]],
  ],
  ["[string, ...Date[]]", [["a"], ["a", "2030-01-31T09:30:00.000Z"]], [[], ["a", "b"]]],
  ["[string, string] | number[]", [["a", "b"], [5], []], [["a"]]],
  ["Set<string>", [["a", "b"]], [["a", "a"]]],
  [
    "ReadonlySet<{ a: number; b?: number }>",
    [[{ a: 1 }, { a: 2 }]],
    [
      [
        { a: 1, b: 2 },
        { b: 2, a: 1 },
      ],
    ],
  ],
  ["interface List<T> extends Array<T> {}\nList<string>", [["a"]], [[1]]],
  ['string[] & { __brand: "Sorted" }', [["a"]], [[1]]],

  // Objects
  ["{}", [{}], [{ a: 1 }, [], 1]],
  [
    "{ a?: string; b: number | undefined; c?: null }",
    [{}, { a: "x", b: 1, c: null }],
    [{ a: 1 }, { d: 1 }],
  ],
  [
    "{ a: string; b?: never } | { a?: never; b: number }",
    [{ a: "x" }, { b: 1 }],
    [{ a: "x", b: 1 }, {}],
  ],
  ["Record<string, number>", [{}, json('{"a":1,"__proto__":2,"constructor":3}')], [{ a: "x" }, []]],
  ["Record<string, never>", [{}], [{ a: 1 }]],
  ["Record<number, string>", [{ 1: "a", "-2.5": "b" }], [{ a: "a" }]],
  ["Record<`x-${string}`, string>", [{ "x-a": "b" }], [{ a: "b" }]],
  ['Partial<Record<"a" | "b", Date>>', [{}, { a: "2030-01-31T09:30:00.000Z" }], [{ c: 1 }]],
  ["Partial<Record<string, number>>", [{ a: 1 }], [{ a: "x" }]],
  [
    "{ id: string; [key: string]: string | number }",
    [{ id: "a", n: 1 }],
    [{ n: 1 }, { id: "a", n: true }],
  ],
  [
    "interface Base<T> { map: { [key: string]: T } }\ninterface Sub extends Base<string> {}\nSub",
    [{ map: { a: "b" } }],
    [{ map: { a: 1 } }],
  ],
  ["Map<string, number[]>", [{}, json('{"a":[1],"__proto__":[]}')], [{ a: 1 }, [["a", [1]]]]],
  ['ReadonlyMap<"a" | "b", bigint>', [{ a: "1" }], [{ c: "1" }]],
  ["unknown", [1, null, { a: [1, { b: "c" }] }], []],
  ["any[]", [[1, "a", null, {}]], [1]],
  ["object", [{ a: [1] }], [1, null]],
  ["class Point { x = 0; y!: number }\nPoint", [{ x: 1, y: 2 }], [{ x: 1 }]],
  [
    '{ "a b": 1; "": 2; "*/\\n\\u2028`${x}`\\\\": "\'\\"</script>"; 0: 3; 名前: 4 }',
    [{ "a b": 1, "": 2, "*/\n\u2028`${x}`\\": "'\"</script>", 0: 3, 名前: 4 }],
    [{}],
  ],
  ["{ __proto__: { a: number } }", [json('{"__proto__":{"a":1}}')], [{}]],
  [
    "{ constructor: string; toString: number; toJSON: string }",
    [{ constructor: "a", toString: 1, toJSON: "b" }],
    [{}],
  ],

  // What the checker works out
  [
    "interface A { a: string; b: number; c: null }\nPick<Required<Partial<A>>, 'a'> & Omit<A, 'a' | 'c'>",
    [{ a: "x", b: 1 }],
    [{ a: "x" }],
  ],
  [
    "type Over<A, B> = { [K in keyof A as K extends keyof B ? never : K]: A[K] } & { [K in keyof B]: B[K] };\nOver<{ a: string; b: null }, { b: number }>",
    [{ a: "x", b: 1 }],
    [{ b: 1 }, { a: "x", b: null }],
  ],
  [
    "({ x: boolean; c: 'b' } | { x: boolean; c: 'c' }) & { x: true }",
    [{ x: true, c: "b" }],
    [{ x: false, c: "b" }, { x: true }],
  ],
  ["({ k: 'a'; a: 1 } | { k: 'b'; b: 1 }) & { k: 'a' }", [{ k: "a", a: 1 }], [{ k: "b", b: 1 }]],
  [
    "{ link: { href: string } } & { link: { templated: true } }",
    [{ link: { href: "a", templated: true } }],
    [{ link: { href: "a" } }],
  ],
  [
    "type Ref<T> = { [P in keyof T]?: T[P] | { $ref: string } };\nRef<{ n: number }>",
    [{ n: 1 }, { n: { $ref: "a" } }],
    [{ n: {} }],
  ],
  [
    "const map = { foo: { bar: 1 }, ex: { baz: 2 } };\n{ [S in keyof typeof map]: (keyof (typeof map)[S])[] | [] }",
    [{ foo: ["bar"], ex: [] }],
    [{ foo: ["baz"], ex: [] }],
  ],
  [
    "type Item<T> = T extends readonly (infer U)[] ? U : never;\nItem<{ a: 1 }[]>",
    [{ a: 1 }],
    [[{ a: 1 }]],
  ],
  [
    "async function load() { return { at: new Date(), n: [1] }; }\nAwaited<ReturnType<typeof load>>",
    [{ at: "2030-01-31T09:30:00.000Z", n: [] }],
    [{}],
  ],
  [
    "type Snake<T> = { [K in keyof T & string as `${K}_id`]: T[K] };\nSnake<{ user: number }>",
    [{ user_id: 1 }],
    [{ user: 1 }],
  ],
  ["Parameters<(a: string, b?: number) => void>", [["a"], ["a", 1]], [[1]]],
  ["interface Twice { a: 1 }\ninterface Twice { b: 2 }\nTwice", [{ a: 1, b: 2 }], [{ a: 1 }]],
  [
    "declare namespace A { interface Item { a: 1; z: 1 } }\ndeclare namespace B { interface Item { b: 2; z: 1 } }\n[A.Item, B.Item]",
    [
      [
        { a: 1, z: 1 },
        { b: 2, z: 1 },
      ],
    ],
    [
      [
        { b: 2, z: 1 },
        { a: 1, z: 1 },
      ],
    ],
  ],

  // Unions and recursion
  [
    "{ kind: 'a'; n: number } | { kind: 'b'; n: string } | string | null",
    [{ kind: "a", n: 1 }, { kind: "b", n: "1" }, "x", null],
    [{ kind: "c" }, { kind: "b", n: 1 }, 1],
  ],
  ["{ a: string } | { a: string; b: number }", [{ a: "x" }, { a: "x", b: 1 }], [{ b: 1 }]],
  [
    "{ a: string }[] | { a: string; b: number }[]",
    [[{ a: "x" }], [{ a: "x", b: 1 }]],
    [[{ b: 1 }]],
  ],
  [
    "{ v: { a: 1 } } | { v: { a: 1; b: 2 } }",
    [{ v: { a: 1 } }, { v: { a: 1, b: 2 } }],
    [{ v: {} }],
  ],
  [
    "{ id: number } | Record<string, string>",
    [{ id: 1 }, { id: "a", b: "c" }, { x: "y" }],
    [{ x: 1 }],
  ],
  [
    "Date | { at: Date } | Set<number> | Map<string, null> | bigint",
    ["2030-01-31T09:30:00.000Z", { at: "2030-01-31T09:30:00.000Z" }, [1], { a: null }, "1"],
    ["x"],
  ],
  [
    "interface Tree { name: string; children?: Tree[] }\nTree",
    [{ name: "a", children: [{ name: "b", children: [] }] }],
    [{ name: "a", children: [{}] }],
  ],
  [
    "type Json = string | number | boolean | null | Json[] | { [key: string]: Json };\nJson",
    [1, [[{ a: [null] }]]],
    [],
  ],
  [
    "interface A { b?: B; at: Date }\ninterface B { a: A | null; ids: Set<bigint> }\nB",
    [{ a: { at: "2030-01-31T09:30:00.000Z", b: { a: null, ids: ["1"] } }, ids: [] }],
    [{ a: {} }],
  ],
  [
    "type Expr = ['not', Expr] | ['and', ...Expr[]] | boolean;\nExpr",
    [["and", true, ["not", false]]],
    [["not"]],
  ],
  [
    "interface Link<T> { value: T; next: Link<T> | null }\n[Link<string>, Link<number>]",
    [
      [
        { value: "a", next: null },
        { value: 1, next: { value: 2, next: null } },
      ],
    ],
    [
      [
        { value: 1, next: null },
        { value: 1, next: null },
      ],
    ],
  ],
  [
    "type Deep<T> = { [K in keyof T]?: Deep<T[K]> };\ninterface Dir { name: string; parent: Dir }\nDeep<Dir>",
    [{ parent: { parent: { name: "a" } } }],
    [{ parent: { name: 1 } }],
  ],
  ["type Nest = Map<string, Nest>;\nNest", [{ a: { b: {} } }], [{ a: 1 }]],
  [
    "interface Self { id: `n${number}`; self?: this; [key: `x${string}`]: number }\nSelf",
    [{ id: "n1", x1: 1, self: { id: "n2" } }],
    [{ id: "n1", self: {} }],
  ],

  // Constraints, and where they survive
  [
    "/** @integer @minimum 1 @exclusiveMaximum 10 @multipleOf 3 */ type N = number;\nN",
    [3, 9],
    [0, 4, 12, 3.5],
  ],
  [
    "/** @multipleOf 0.01 */ type Money = number;\nMoney",
    [0.07, 19.99, -3, 12345678901.23],
    [0.001, 0.0100001],
  ],
  ["/** @minLength 2 @maxLength 3 */ type S = string;\nS", ["ab", "😀😀😀"], ["😀", "abcd"]],
  ["/** @pattern ^\\p{Lu}\\w+@x$ */ type S = string;\nS", ["Éa@x"], ["ea@x"]],
  [
    "/** @minItems 1 @maxItems 2 @uniqueItems */ type L = unknown[];\nL",
    [
      [1, "1"],
      [{ a: 1 }, { a: 2 }],
    ],
    [
      [],
      [1, 2, 3],
      [
        { a: 1, b: 2 },
        { b: 2, a: 1 },
      ],
    ],
  ],
  [
    "/** @pattern a @maxLength 3 */ type A = string;\n{ /** @pattern b @maxLength 5 */ v: A }",
    [{ v: "ab" }],
    [{ v: "a" }, { v: "b" }, { v: "abab" }],
  ],
  [
    "{ /** @minimum 1 @minLength 2 */ v: number | string | null }",
    [{ v: 1 }, { v: "ab" }, { v: null }],
    [{ v: 0 }, { v: "a" }],
  ],
  ["{ /** @minimum 2 */ v: 1 | 2 | 3 }", [{ v: 2 }], [{ v: 1 }]],
  ["/** @maxItems 1 */ type Forest = Forest[];\nForest", [[[[]]]], [[[[], []]]]],
  [
    "interface T { /** @minItems 1 */ kids?: Kids }\ntype Kids = T[];\nKids",
    [[], [{ kids: [{}] }]],
    [[{ kids: [] }]],
  ],
  ["/** @minItems 1 */ type Some<T> = T[];\nSome<number>", [[1]], [[]]],
  [
    "/** @format uuid */ type Id = string;\n/** @format email */ type Mail = string;\nId | Mail | 'me'",
    ["a@b.co", "123e4567-e89b-12d3-a456-426614174000", "me"],
    ["you"],
  ],
  ...[
    ["Tag[]", (tag) => [tag]],
    ["ReadonlyArray<Tag | null>", (tag) => [tag, null]],
    ["Set<Tag>", (tag) => [tag]],
    ["[number, ...Tag[]]", (tag) => [1, tag]],
    ["Record<string, Tag>", (tag) => ({ a: tag })],
    ["Record<'a', Tag>", (tag) => ({ a: tag })],
    ["Record<Tag, 1>", (tag) => ({ [tag]: 1 })],
    ["Map<Tag, Tag>", (tag) => ({ [tag]: "ok" })],
    ["{ [key: string]: Tag }", (tag) => ({ a: tag })],
    ["Tag & { __brand: 1 }", (tag) => tag],
    ["NonNullable<Tag | null>", (tag) => tag],
    ["Exclude<Tag | number, number>", (tag) => tag],
    ["Post['tag']", (tag) => tag],
    ["Tag[][number]", (tag) => tag],
    ["Partial<Post>", (tag) => ({ tag })],
    ["Required<Readonly<Pick<Post, 'tag'>>>", (tag) => ({ tag })],
    ["Omit<Post, 'tag'>", (tag) => ({ own: tag })],
    ["Post & { n?: 1 }", (tag) => ({ tag })],
    ["interface Sub extends Post { own: string }\nSub", (tag) => ({ own: tag, tag: "ok" })],
    ["{ [K in keyof Post as `x_${K}`]: Post[K] }", (tag) => ({ x_tag: "ok", x_own: tag })],
    [
      "type Keys<T> = { [K in keyof T & string]: T[K] };\nPartial<Keys<Post>>",
      (tag) => ({ own: tag }),
    ],
    ["Box<Tag>", (tag) => ({ item: tag })],
    ["Partial<Box<Box<Tag>>>", (tag) => ({ item: { item: tag } })],
    ["Omit<Box<Tag>, 'other'>", (tag) => ({ item: tag })],
    ["interface Tags extends Box<Tag[]> {}\nTags", (tag) => ({ item: [tag] })],
    ["type Many<T = Tag> = T | T[];\nMany", (tag) => [tag]],
    ["type Many<T> = T | T[];\nMany<Tag>", (tag) => tag],
    ["type Either<T> = { ok: T } | { error: number };\nEither<Tag>", (tag) => ({ ok: tag })],
    ["type Tree = Tag | Tree[];\nTree", (tag) => [[tag]]],
    [
      "type Frozen<T> = T extends object ? { readonly [K in keyof T]: Frozen<T[K]> } : T;\nFrozen<{ a: Box<Tag[]> }>",
      (tag) => ({ a: { item: [tag] } }),
    ],
  ].map(([type, holding]) => [
    `/** @maxLength 2 */ type Tag = string; interface Box<T> { item: T } interface Post { tag: Tag; /** @maxLength 2 */ own?: string }\n` +
      type,
    [holding("ok")],
    [holding("long")],
  ]),
];
