import { job } from "./agent";
import { button, card, confirm, expect, expectAccessible, row, tab, test } from "./fixtures";

test("an allocation shows its events, checks, charts, logs and files, and takes signals, actions and a shell", async ({
  page,
  agent,
}) => {
  await agent.run(
    job("worker", {
      script:
        "echo contents > local/note; trap 'echo was signalled' USR1; echo begun; echo oops >&2; while :; do sleep 0.2; done",
      group: `network {\nport "http" {}\n}
        service {
          name     = "worker"
          provider = "nomad"
          port     = "http"
          tags     = ["blue"]
          check {
            name     = "listens"
            type     = "tcp"
            interval = "1s"
            timeout  = "1s"
          }
        }`,
      task: 'action "greet" {\ncommand = "/bin/echo"\nargs = ["greetings"]\n}',
    }),
  );
  const id = await agent.allocation("worker");
  await page.goto(`/ui/allocations/${id}`);
  await expect(card(page, "Checks")).toContainText("failure");
  await expect(row(page, "Started")).toHaveCount(1);
  await expect(page.locator(".chart canvas")).toHaveCount(2);
  await expectAccessible(page);

  await button(page, "Signal").click();
  await page.getByLabel("Signal to send").selectOption("SIGUSR1");
  await confirm(page);
  await tab(page, "Logs");
  const log = page.getByRole("group", { name: "stdout of t" });
  await expect(log).toHaveText("begun was signalled");
  await agent.call("PUT", `/v1/client/allocation/${id}/signal`, { Signal: "SIGUSR1" });
  await expect(log).toHaveText("begun was signalled was signalled");
  await button(page, "stderr").click();
  await expect(page.getByText("oops")).toBeVisible();
  await expectAccessible(page);

  await tab(page, "Files");
  for (const name of ["t/", "local/", "note"]) await page.getByRole("link", { name, exact: true }).last().click();
  await expect(page.getByRole("group", { name: "note" })).toHaveText("contents");

  await tab(page, "Terminal");
  await button(page, "Run greet").click();
  await expect(page.locator(".console")).toContainText("greetings");
  await button(page, "Connect").click();
  await expect(page.getByText("Connected.")).toBeVisible();
  await page.keyboard.type("echo $((6 * 7)); exit 5\n");
  await expect(page.locator(".console")).toContainText("42");
  await expect(page.getByText("exited with status 5")).toBeVisible();

  await tab(page, "Overview");
  await button(card(page, "Task t"), "Restart").click();
  await confirm(page);
  await expect(card(page, "Task t")).toContainText("1 restart");

  await page.goto("/ui/services");
  await expect(row(page, "worker")).toContainText("blue");
  await page.getByRole("link", { name: "worker" }).click();
  await expect(row(page, id.slice(0, 8))).toContainText("127.0.0.1:");
});
