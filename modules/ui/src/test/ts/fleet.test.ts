import { job } from "./agent";
import { button, card, confirm, expect, expectAccessible, row, status, tab, test } from "./fixtures";

test("a node shows what it has and runs, and is labelled, closed and drained", async ({ page, agent }) => {
  await agent.run(job("tenant", { type: "system", memory: 1024 }));
  await agent.allocation("tenant");
  await page.goto("/ui/topology");
  await expect(page.getByRole("link", { name: /oasis.*1 of tenant/ })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("link", { name: /oasis/ }).click();
  await expect(page).toHaveURL(/\/ui\/clients\/[0-9a-f-]{36}$/);
  await expect(card(page, "Resources")).toContainText("Memory in use");
  await expect(row(page, "tenant")).toContainText("running");
  await expectAccessible(page);

  await tab(page, "Attributes");
  await expect(row(page, "kernel.name")).toContainText("linux");
  await tab(page, "Drivers and volumes");
  await expect(row(page, "raw_exec")).toContainText("healthy");
  await tab(page, "Meta");
  await button(page, "Set a key").click();
  await page.getByLabel("Key", { exact: true }).fill("rack");
  await page.getByLabel("Value").fill("r7");
  await confirm(page);
  await expect(row(page, "rack")).toContainText("r7");

  await button(page, "Mark ineligible").click();
  await expect(status(page)).toHaveText("ineligible");
  await button(page, "Drain").click();
  await page.getByLabel("Stop everything at once").check();
  await confirm(page);
  await agent.allocation("tenant", "complete");
  await button(page, "Mark eligible").click();
  await expect(status(page)).toHaveText("ready");
  await agent.call("DELETE", "/v1/job/tenant?purge=true");
});

test("servers show the health of Raft", async ({ page }) => {
  await page.goto("/ui/servers");
  await expect(card(page, "Raft health").getByRole("row", { name: /oasis/ })).toContainText(/leader.*healthy/);
  await expect(card(page, "All regions")).toContainText("alive");
  await expectAccessible(page);
});
