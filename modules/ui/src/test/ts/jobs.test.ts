import { job } from "./agent";
import { button, card, confirm, expect, expectAccessible, row, status, tab, test } from "./fixtures";

const QUICK = 'min_healthy_time = "100ms"\nhealth_check = "task_states"';

test("the first page shows what is wrong as it happens, and a job's page says why", async ({ page, agent }) => {
  await page.goto("/");
  await expect(page.getByRole("link", { name: /Memory reserved/ })).toContainText("of 8 GiB");
  await agent.run(job("giant", { memory: 99_999 }));
  await agent.run(
    job("crasher", { type: "batch", script: "exit 3", group: "restart { attempts = 0 }\nreschedule { attempts = 0 }" }),
  );

  const troubled = card(page, "Jobs that need attention");
  await expect(troubled.getByRole("row", { name: /crasher/ })).toContainText("failing");
  await expect(troubled.getByRole("row", { name: /giant/ })).toContainText("blocked");
  await expect(card(page, "Deployments under way")).toContainText("giant");
  await expectAccessible(page);

  await troubled.getByRole("link", { name: "giant" }).click();
  await expect(page.getByText("1 node has too little free memory.")).toBeVisible();
  await expectAccessible(page);
  await tab(page, "Evaluations");
  await expect(row(page, "job-register")).toContainText("Not all was placed");
});

test("jobs are searched, filtered and paged on the server", async ({ page, agent }) => {
  for (let number = 100; number < 160; number++)
    await agent.run(job(`many-${number}`, { type: number % 20 ? "service" : "batch", group: "count = 0" }));
  await page.goto("/ui/jobs");
  await page.getByRole("searchbox").fill("MANY");
  await expect(page.getByText("1–50 of 60")).toBeVisible();
  await button(page, "Next").click();
  await expect(row(page, "many-")).toHaveCount(10);
  await page.getByLabel("Filter by type").selectOption("batch");
  await expect(row(page, "many-")).toHaveText([/many-100/, /many-120/, /many-140/]);
  await expectAccessible(page);
  await page.getByRole("searchbox").fill("nothing like it");
  await expect(page.getByText("No job matches.")).toBeVisible();
});

test("a canary is promoted, another failed, and the job reverted, scaled, stopped and started", async ({
  page,
  agent,
}) => {
  const release = (name: string) =>
    job("shop", { group: `update {\ncanary = 1\n${QUICK}\n}`, task: `env { RELEASE = "${name}" }` });
  await agent.run(release("one"));
  await page.goto("/ui/jobs/shop@default");
  await expect(status(page)).toHaveText("running");

  await agent.run(release("two"));
  await expect(card(page, "Deployment of version 1")).toContainText("1 healthy of 1");
  await button(page, "Promote").click();
  await expect(status(page)).toHaveText("running");

  await agent.run(release("three"));
  await button(page, "Fail").click();
  await expectAccessible(page);
  await confirm(page);
  await expect(status(page)).toHaveText("failing");
  await button(page, "Revert").click();
  await confirm(page);
  await expect(status(page)).toHaveText("running");

  await tab(page, "Versions");
  await expect(card(page, "Version 3")).toContainText('"three" → "two"');
  await expectAccessible(page);
  await tab(page, "Deployments");
  await expect(row(page, "failed")).toHaveCount(1);

  await tab(page, "Overview");
  await button(page, "Scale").click();
  await page.getByLabel("Count").fill("2");
  await confirm(page);
  await expect(card(page, "Groups")).toContainText("2 running of 2");

  await button(page, "Stop").click();
  await confirm(page);
  await expect(status(page)).toHaveText("stopped");
  await button(page, "Start").click();
  await expect(card(page, "Groups")).toContainText("2 running of 2");
});

test("jobs are dispatched and launched, and listed under their parent", async ({ page, agent }) => {
  await agent.run(
    job("report", {
      type: "batch",
      script: "echo for $NOMAD_META_who",
      job: 'parameterized {\nmeta_required = ["who"]\nmax_running = 3\nkeep_runs = 5\n}',
    }),
  );
  await agent.run(job("nightly", { type: "batch", script: "true", job: 'periodic { crons = ["0 3 1 1 *"] }' }));
  await page.goto("/ui/jobs/report");
  await button(page, "Dispatch").click();
  await page.getByLabel("who").fill("Ada");
  await confirm(page);
  await expect(page).toHaveURL(/report%2Fdispatch-/);
  await expect(status(page)).toHaveText("complete");
  await page.reload();
  await card(page, "Latest allocations").getByRole("link").first().click();
  await tab(page, "Logs");
  await expect(page.getByText("for Ada")).toBeVisible();
  await page.goto("/ui/jobs/report");
  await expect(card(page, "Queue")).toContainText("Running at most3");
  await expect(card(page, "Latest runs")).toContainText("1 of 1 allocations succeeded");

  await page.goto("/ui/jobs/nightly@default");
  await button(page, "Launch now").click();
  await expect(card(page, "Launched jobs")).toContainText("nightly/periodic-");
});
