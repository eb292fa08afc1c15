import { job } from "./agent";
import { button, card, expect, expectAccessible, row, status, tab, test } from "./fixtures";

test("a job's page says what it waits for and what would make it fit, and quotas show their usage", async ({
  page,
  agent,
}) => {
  await agent.run(job("follower", { memory: 99_999, job: 'after "opener" {}' }));
  await page.goto("/ui/jobs/follower@default");
  await expect(status(page)).toHaveText("waiting");
  await expect(page.getByText('waiting for job "opener" to be complete')).toBeVisible();
  await tab(page, "Why not running");
  await expect(card(page, "Group g")).toContainText("lower the group's memory from 99999");
  await expectAccessible(page);
  await agent.call("DELETE", "/v1/job/follower?purge=true");

  await agent.run(job("even", { group: `count = 0\nspread { attribute = "\${node.datacenter}" }` }));
  await page.goto("/ui/jobs/even@default");
  await button(page, "Rebalance").click();
  await expect(page.getByText("Nothing would move")).toBeVisible();

  const Limits = [{ Region: "global", RegionLimit: { MemoryMB: 1024 } }];
  await agent.call("PUT", "/v1/quota", { Name: "small", Limits });
  await page.goto("/ui/quotas");
  await expect(row(page, "small")).toContainText("0 B of 1 GiB");
  await expectAccessible(page);
});
