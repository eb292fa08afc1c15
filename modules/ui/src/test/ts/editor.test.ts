import type { Page } from "@playwright/test";
import { job } from "./agent";
import { button, card, expect, expectAccessible, test } from "./fixtures";

async function write(page: Page, label: string, text: string) {
  await page.getByRole("textbox", { name: label, exact: true }).click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

test("mistakes are shown at their lines, and a job runs only after its plan", async ({ page, agent }) => {
  await page.goto("/ui/jobs/run");
  await write(page, "Job file", job("typed", { group: "cuont = 1" }));
  await expect(page.getByRole("alert")).toContainText(/job:5:5: .*"count"/);
  await expect(page.locator(".cm-lintRange-error").first()).toContainText("cuont");

  await write(
    page,
    "Job file",
    `variable "copies" { type = number }\n${job("typed", { group: "count = var.copies" })}`,
  );
  await page.locator("summary", { hasText: "Variables" }).click();
  await write(page, "Variables", "copies = 2");
  await expect(button(page, "Run")).toBeHidden();
  await button(page, "Plan").click();
  await expect(card(page, "Plan")).toContainText("g: 2 started");
  await expectAccessible(page);

  await button(page, "Run").click();
  await expect(page).toHaveURL("/ui/jobs/typed@default");
  expect((await agent.call("GET", "/v1/job/typed/submission?version=0")).Variables).toBe("copies = 2");
});

test("a plan is not run once someone else has changed the job", async ({ page, agent }) => {
  await agent.run(job("contested", { group: "count = 0" }));
  await page.goto("/ui/jobs/contested@default/edit");
  await page.getByRole("textbox", { name: "Job file" }).click();
  await page.keyboard.press("ControlOrMeta+Home");
  await page.keyboard.press("End");
  await page.keyboard.type("\npriority = 60");
  await button(page, "Plan").click();
  await expect(card(page, "Plan")).toContainText('Priority: "50" → "60"');

  await agent.run(job("contested", { group: "count = 0", job: "priority = 70" }));
  await button(page, "Run").click();
  await expect(page.locator(".toasts")).toContainText("modify index");
  expect((await agent.call("GET", "/v1/job/contested")).Priority).toBe(70);
});

test("a job that is opened and planned shows no change, from its file or as JSON", async ({ page, agent }) => {
  const group = `count = 0
    network {
      mode = "bridge"
      port "metrics" {}
    }
    service {
      name = "meshed"
      port = "8080"
      connect {
        sidecar_service {
          proxy {
            expose {
              path {
                path            = "/metrics"
                local_path_port = 8080
                listener_port   = "metrics"
              }
            }
          }
        }
      }
    }`;
  await agent.run(job("meshed", { group }).replaceAll("\n", "\r\n"));
  await page.goto("/ui/jobs/meshed@default/edit");
  await expect(page.getByRole("textbox", { name: "Job file" })).toContainText('job "meshed"');
  await button(page, "Plan").click();
  await expect(card(page, "Plan")).toContainText("No change to the job.");

  await agent.call("PUT", "/v1/job/meshed/scale", { Target: { Group: "g" }, Count: 1 });
  await page.reload();
  await expect(page.getByText("so this is its JSON")).toBeVisible();
  await button(page, "Plan").click();
  await expect(card(page, "Plan")).toContainText("No change to the job.");
  await button(page, "Run").click();
  await expect(page).toHaveURL("/ui/jobs/meshed@default");
  const stored = await agent.call("GET", "/v1/job/meshed");
  expect(stored.TaskGroups[0].Services[0].Connect.SidecarService.Proxy.Expose.Paths[0].Path).toBe("/metrics");
  await agent.call("DELETE", "/v1/job/meshed?purge=true");
});
