// Runs first in each worker thread of a process that has the loader.
import { inheritLoader } from "./install.ts";

inheritLoader();
