// Runs before each test file that shares its process: only libraries carry over from the last one.
import { afterAll, vi } from "vitest";

vi.resetModules();

afterAll(() => {
  vi.unstubAllEnvs();
});
