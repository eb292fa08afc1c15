import AxeBuilder from "@axe-core/playwright";
import { test as base, expect, type Page } from "@playwright/test";
import { Agent } from "./agent";

export { expect };

/** Each test's page is signed in as management, and fails if it breaks its policy, throws, or asks another host. */
export const test = base.extend<{ signedIn: boolean }, { agent: Agent }>({
  agent: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads the pattern
    async ({}, use) => {
      const agent = new Agent();
      try {
        await agent.start();
        await use(agent);
      } finally {
        await agent.stop();
      }
    },
    { scope: "worker", timeout: 200_000 },
  ],
  signedIn: [true, { option: true }],
  baseURL: ({ agent }, use) => use(agent.address),
  storageState: ({ agent, signedIn }, use) =>
    use({
      cookies: [],
      origins: signedIn
        ? [{ origin: agent.address, localStorage: [{ name: "caravan.token", value: agent.token }] }]
        : [],
    }),
  page: async ({ page }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => /Content.Security.Policy/.test(message.text()) && faults.push(message.text()));
    page.on(
      "request",
      (request) => /^(blob:)?http:\/\/127\.0\.0\.1:/.test(request.url()) || faults.push(request.url()),
    );
    await use(page);
    expect(faults).toEqual([]);
  },
});

export async function expectAccessible(page: Page) {
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  expect(
    violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)),
  ).toEqual([]);
}

export function button(within: Pick<Page, "getByRole">, name: string) {
  return within.getByRole("button", { name, exact: true });
}

export function card(page: Page, name: string) {
  return page.getByRole("region", { name, exact: true });
}

export function row(page: Page, text: string) {
  return page.getByRole("row").filter({ hasText: text });
}

export function tab(page: Page, name: string) {
  return page.getByRole("navigation", { name: "Views" }).getByRole("link", { name, exact: true }).click();
}

/** Submits the open dialog, and waits for it to close. */
export async function confirm(page: Page) {
  await page.locator("dialog button[type=submit]").click();
  await expect(page.getByRole("dialog")).toBeHidden();
}

export function status(page: Page) {
  return page.locator(".heading .badge").first();
}
