import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "src/test/ts",
  outputDir: "target/test-results",
  // All share one agent, and the machine may be small and busy.
  workers: 1,
  retries: process.env.CI ? 1 : 0,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: {
    actionTimeout: 30_000,
    launchOptions: {
      executablePath:
        process.env.CHROMIUM ?? execSync("command -v chromium || command -v chromium-browser").toString().trim(),
      args: ["--disable-gpu", "--disable-quic"],
    },
  },
});
