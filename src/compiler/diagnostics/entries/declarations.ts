import type { CatalogEntry } from "../diagnostic.ts";

export const declarationEntries = {
  "invalid-tsconfig": {
    message: "The tsconfig cannot be read: {{reason}}",
    remedy: "Correct it, or install the package that it extends.",
  },
  "syntax-error": {
    message: "This file cannot be parsed: {{reason}}",
    remedy: "Correct the syntax. Files with no mcpgen tags may have errors.",
  },
  "nothing-served": {
    severity: "notice",
    message: "{{server}} has no tools, resources or prompts.",
    remedy:
      "Put `@tool read` in the doc comment of an exported class's method, in a file that the tsconfig and `include` cover.",
  },

  "unknown-tag": {
    message: "@{{name}} is not a tag, but it is close to @{{intended}}.",
    remedy: "Write @{{intended}}, or put the word in backticks if it is not meant as a tag.",
  },
  "misplaced-tag": {
    message: "@{{name}} has no effect here. It belongs on {{places}}.",
    remedy:
      "Move it, add the @tool, @resource or @prompt that is missing, or put the word in backticks if it is not meant as a tag.",
  },
  "plain-comment": {
    message: "@{{name}} is in a plain comment, where tags are not read.",
    remedy: "Put it in a doc comment, which starts with `/**`.",
  },
  "detached-comment": {
    message: "The comment with @{{name}} does not stand directly before a declaration.",
    remedy: "Join it with the comment of the method that it is meant for, or remove it.",
  },
  "repeated-tag": {
    message: "@{{name}} stands twice in this comment.",
    remedy: "Keep one.",
  },
  "conflicting-tags": {
    message: "A method cannot be both a @{{first}} and a @{{second}}.",
    remedy: "Keep one, and give the other to a second method that calls this one.",
  },
  "invalid-tag": {
    message: "@{{name}} takes {{expected}}.",
    remedy: "Correct the value. A description goes before the first tag.",
  },
  "invalid-mode": {
    message: "@tool needs a mode, and has {{found}}.",
    remedy:
      "Write `@tool read` if it changes nothing, `@tool write` if it changes data, or `@tool execute` if it runs commands.",
  },
  "unknown-param": {
    message: "@param names `{{name}}`, which is not a parameter.",
    remedy: "Name one of the parameters ({{names}}), or a field of one as `parameter.field`.",
  },
  "unknown-variable": {
    message: "The variable `{{name}}` is not an argument.",
    remedy: "Put the name of an argument in the braces ({{names}}).",
  },
  "invalid-throws": {
    message: "@throws links to {{name}}, which {{reason}}.",
    remedy:
      "Link to an exported error class of the project whose messages are for the model. To only document an error, name it without `{@link}`.",
  },

  unservable: {
    message: "@{{name}} cannot be served: {{reason}}.",
    remedy:
      "Put the tag on a public instance method of an exported class, or on an exported function, with one signature and fixed parameters. @provide takes only a function.",
  },
  "unresolved-base": {
    message: "The base class {{name}} does not resolve, so what it passes on is unknown.",
    remedy: "Correct its import, or install its package and types.",
  },
  "invalid-name": {
    message: '"{{name}}" cannot be the name of a {{kind}}.',
    remedy:
      "Give it a @name that starts with a letter and has at most 64 letters, digits, `_` and `-`, with its @prefix.",
  },
  "duplicate-name": {
    message: '{{first}} and {{second}} are both the {{kind}} "{{name}}".',
    remedy:
      "Give one a @name, or its class a @prefix. A base class that is only there to be extended can be abstract.",
  },
  "reserved-name": {
    message: '"{{name}}" is the name of {{owner}}.',
    remedy: "Choose another name.",
  },
  "invalid-uri": {
    message: '"{{uri}}" cannot be this resource\'s URI: {{reason}}.',
    remedy:
      "Write one such as `tickets://{id}`. It may have `{name}`, `{+path}` for a value with slashes, and `{?a,b}` at the end.",
  },
  "duplicate-uri": {
    message: '{{first}} and {{second}} both answer for "{{uri}}".',
    remedy: "Change the fixed part of one URI.",
  },
  "unnamed-parameter": {
    message: "A destructured parameter beside others has no name to be sent under.",
    remedy: "Name it with a @param, or make it the only argument.",
  },
  "injected-in-argument": {
    message: "`{{name}}` holds a Caller or a Context, which the model would be able to make up.",
    remedy: "Take Caller or Context as a parameter of its own.",
  },
  "missing-question": {
    message: "The Elicit parameter `{{name}}` has no question to show the person.",
    remedy: "Write the question as `@param {{name}} - Which account?`.",
  },
  "invalid-result": {
    message: "A {{kind}} cannot return `{{type}}`.",
    remedy: "Declare the return type as {{allowed}}.",
  },
  "nothing-to-reveal": {
    message: "@reveals names `{{name}}`, but this result has no fields.",
    remedy: "Remove the tag.",
  },
  "invalid-helper": {
    message: "@{{tag}} cannot use `{{name}}`: {{reason}}.",
    remedy:
      "Name a public method of the same class (for a function, an exported function) of the form `{{signature}}`. It may be async and take injected parameters.",
  },
  "invalid-worker": {
    message: "A worker thread makes its own instances, but {{name}} can only come from `services`.",
    remedy: "Let {{name}} be wired, or move the heavy part to a function in another file.",
  },

  "unwired-class": {
    severity: "notice",
    message: "{{name}} cannot be constructed for you: {{reason}}.",
    remedy:
      "Add @env, a default or a @provide function, or pass it as `createServer({ services: { {{key}} } })`. Until then there is no main.ts.",
  },
  "unwired-provider": {
    message: "The provider {{name}} cannot be called: {{reason}}.",
    remedy: "Give the parameter @env, a default, or a @provide function that returns its type.",
  },
  "unused-provider": {
    severity: "notice",
    message: "Nothing takes what {{name}} provides, so it is never called.",
    remedy:
      "Declare it to return the very type that a parameter has, or ServerOptions to configure the server. Otherwise remove @provide.",
  },
  "ambiguous-provider": {
    message: "More than one provider returns the `{{type}}` that `{{name}}` needs: {{providers}}.",
    remedy: "Name the parameter like the provider that it should get, or give each its own type.",
  },
  "provider-misfit": {
    message: "{{provider}} returns `{{given}}`, which does not fit `{{name}}: {{type}}`.",
    remedy: "Let the parameter take that too, or throw in the provider where it has no value.",
  },
  "provider-left-out": {
    message:
      "`{{name}}` has the type that {{provider}} makes from the caller, but this server does not include that provider.",
    remedy: "Add the provider's file to `include`. Otherwise the model could make the value up.",
  },
  "duplicate-options": {
    message: "{{first}} and {{second}} both provide ServerOptions.",
    remedy: "Merge them into one function.",
  },
  "wiring-cycle": {
    message: "Construction goes in a circle: {{chain}}.",
    remedy: "Move what they share into a class that needs neither.",
  },
  "per-call-in-constructor": {
    message:
      "{{owner}} is made once for all callers, so it cannot take `{{name}}: {{type}}`, which belongs to one call.",
    remedy: "Take it as a parameter of the methods that need it.",
  },
  "per-call-type": {
    message:
      "{{name}} runs for each call and returns `{{type}}`, which cannot be told from an ordinary argument.",
    remedy:
      "Return a type with a name of its own, such as `type TenantId = string`, and use that name on the methods' parameters.",
  },
  "env-default": {
    message: "The default of the @env parameter `{{name}}` is only in a comment.",
    remedy: "Write it as the parameter's initializer.",
  },
} as const satisfies Record<string, CatalogEntry>;
