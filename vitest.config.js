import { defineConfig } from "vitest/config";

export default defineConfig({ test: { include: ["__test__/*.test.js"], testTimeout: 120_000, hookTimeout: 600_000 } });
