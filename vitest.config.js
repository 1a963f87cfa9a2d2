import { defineConfig } from "vitest/config";

/** These depend on the state of their process's heap, or change it, so each file gets a process of its own. */
const ISOLATED_TESTS = ["test/{api,explain,heap,hidden,sampling,v8,walk}/*.test.js", "test/cli/streaming.test.js"];

export default defineConfig({
  test: {
    projects: [
      { extends: true, test: { name: "isolated", include: ISOLATED_TESTS } },
      {
        extends: true,
        test: {
          name: "heap-independent",
          include: ["test/**/*.test.js"],
          exclude: ISOLATED_TESTS,
          isolate: false,
          setupFiles: "test/support/reset-modules.js",
        },
      },
    ],
    globalSetup: "test/cli/bundle-command.js",
    // The default leaves a core idle.
    maxWorkers: "100%",
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Bundles must run as users get them, untransformed.
    server: { deps: { external: [/\/dist\//, /\/\.cache\/command\//] } },
  },
});
