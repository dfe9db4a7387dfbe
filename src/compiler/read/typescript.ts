// The one door to ts-morph. Its core has the compiler API and the lib files without the wrapper
// nodes, which we do not use and which are slow to load.
export { getLibFiles, matchFiles, ts } from "@ts-morph/common";
