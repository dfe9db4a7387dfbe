/** The format of generated code and of `manifest.json`. Raise it when old output stops working. */
export const generatedFormat = 1;
