import type { Report } from "../diagnostics/diagnostic.ts";
import type { Project } from "./project/project.ts";
import type { TypeReader } from "./types/reader.ts";
import type { ts } from "./typescript.ts";

/** What every reader of declarations works with. */
export interface Reading {
  readonly project: Project;
  readonly program: ts.Program;
  readonly checker: ts.TypeChecker;
  readonly types: TypeReader;
  readonly report: Report;
  /** The program leaves some of the project's types out. */
  readonly partial: boolean;
  /** The project may be checked without `strictNullChecks`, which is always on here. */
  readonly lax: boolean;
  /** A library, which this program may lack, could give a value with a `@hidden` field. */
  readonly usesLibraries: boolean;
  /** Says that the answer might differ in a program that loads more. */
  readonly doubt: () => void;
}
