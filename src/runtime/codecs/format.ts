/** The format of generated code and of `manifest.json`. Raise it when either changes. */
export const generatedFormat = 2;
