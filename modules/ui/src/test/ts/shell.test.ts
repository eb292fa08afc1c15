import { gzipSync } from "node:zlib";
import { job } from "./agent";
import { button, card, expect, expectAccessible, row, tab, test } from "./fixtures";

const MARKUP = "<img/src=x/onerror=alert(1)><b>bold";

test("markup stays text in every field that a user controls", async ({ page, agent }) => {
  const text = JSON.stringify(MARKUP);
  const name = "<b>bold<img>";
  const hcl = job(name, {
    script: `echo '${MARKUP}'; echo '${MARKUP}' > 'local/${name}'; exec sleep 600`,
    job: `meta = { ${text} = ${text} }`,
    group: `service {\nname = "marked"\nprovider = "nomad"\ntags = [${text}]\n}`,
  });
  await agent.run(hcl.replace('group "g"', 'group "<i>g"'));
  await agent.run(hcl.replace('group "g"', 'group "<i>g"').replace("meta = {", `meta = { more = ${text},`));
  await agent.run(job("unfit", { job: `constraint {\nattribute = "\${node.class}"\nvalue = ${text}\n}` }));
  const id = await agent.allocation(name);
  const [node] = await agent.call("GET", "/v1/nodes");
  await agent.call("PUT", "/v1/client/metadata", { Meta: { marked: MARKUP } });
  await agent.call("PUT", "/v1/namespace/marked", { Name: "marked", Description: MARKUP });
  await agent.call("PUT", "/v1/var/marked", { Items: { [MARKUP]: MARKUP } });
  await agent.call("PUT", "/v1/acl/policy/marked", {
    Name: "marked",
    Description: MARKUP,
    Rules: 'node { policy = "read" }',
  });
  await agent.call("PUT", "/v1/acl/role", { Name: "marked", Description: MARKUP, Policies: [{ Name: "marked" }] });
  await agent.call("PUT", "/v1/acl/token", { Name: MARKUP, Type: "client", Policies: ["marked"] });

  const ofJob = `/ui/jobs/${encodeURIComponent(name)}@default`;
  const pages = [
    "/ui/jobs?q=bold",
    ofJob,
    `${ofJob}/versions`,
    `${ofJob}/definition`,
    "/ui/jobs/unfit@default",
    `/ui/jobs/${encodeURIComponent(MARKUP)}`,
    "/ui/evaluations?q=bold",
    `/ui/allocations/${id}/t/logs`,
    `/ui/allocations/${id}/fs/t/local/${encodeURIComponent(name)}`,
    `/ui/clients/${node.ID}/meta`,
    "/ui/topology",
    "/ui/services",
    "/ui/variables/var/marked@default",
    ...["tokens", "roles", "policies"].map((kind) => `/ui/administration/${kind}`),
  ];
  for (const address of pages) {
    await page.goto(address);
    await expect(page.getByRole("main").getByText("<b>bold").first(), address).toBeVisible();
    await expect(page.getByRole("main").locator("b, i, img"), address).toHaveCount(0);
  }
  await agent.call("DELETE", "/v1/job/unfit?purge=true");
});

test("the first page is small, under a strict policy, and leaves the editor and the terminal for later", async ({
  page,
}) => {
  const bodies: Promise<Buffer>[] = [];
  page.on("response", (response) => response.url().includes("/ui/assets/") && bodies.push(response.body()));
  const response = await page.goto("/ui/");
  await expect(card(page, "Deployments under way")).toBeVisible();
  expect(response?.headers()["content-security-policy"]).toMatch(
    /default-src 'none'.*script-src 'self'; style-src 'self'$/,
  );
  const loaded = await Promise.all(bodies);
  expect(loaded.reduce((sum, body) => sum + gzipSync(body).length, 0)).toBeLessThan(60_000);
  await expect(page.getByText("Test cluster")).toBeVisible();
  expect((await page.request.get("/v1/regions")).headers()["content-security-policy"]).toContain("sandbox");
});

test("links keep the region that is being looked at", async ({ page }) => {
  await page.goto("/ui/?region=global");
  await expect(page.getByRole("link", { name: "Fleet map" })).toHaveAttribute("href", "/ui/topology?region=global");
});

test("a lost connection is announced, and the page catches up afterwards", async ({ page, agent, context }) => {
  await agent.run(job("outage-before", { group: "count = 0" }));
  await page.goto("/ui/jobs?q=outage");
  await expect(row(page, "outage-before")).toBeVisible();
  await context.setOffline(true);
  await agent.run(job("outage-during", { group: "count = 0" }));
  await expect(page.getByRole("alert")).toContainText("The connection to the agent is lost.");
  await expect(row(page, "outage-before")).toBeVisible();
  await context.setOffline(false);
  await expect(row(page, "outage-during")).toBeVisible();
  await expect(page.getByRole("alert")).toBeHidden();
});

test("it works in the dark, on a phone, by keyboard alone", async ({ page, agent }) => {
  await agent.run(job("pocket"));
  await page.setViewportSize({ width: 375, height: 700 });
  await page.emulateMedia({ colorScheme: "dark" });
  await page.goto("/ui/jobs/pocket@default");
  await expect(card(page, "Groups")).toContainText("1 running");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(23, 21, 19)");
  await expectAccessible(page);

  await button(page, "Stop").focus();
  await page.keyboard.press("Enter");
  await expect(button(page, "Cancel")).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(button(page, "Stop")).toBeFocused();

  await page.getByLabel("Theme").selectOption("light");
  await tab(page, "Allocations");
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(247, 245, 241)");
});
