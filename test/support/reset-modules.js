// The setup file of the tests that share a worker. Each test file gets its own instances of the helper modules, with
// their hooks and temporary directories. External modules, such as the built package, stay loaded and optimized.
import { vi } from "vitest";

vi.resetModules();
