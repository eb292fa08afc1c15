import { generateKeyPairSync, sign } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { freePort, job } from "./agent";
import { button, confirm, expect, expectAccessible, row, tab, test } from "./fixtures";

test("variables are made, hidden, edited and deleted, and never overwrite another's change", async ({
  page,
  agent,
}) => {
  await page.goto("/ui/variables");
  await page.getByRole("link", { name: "New variable" }).click();
  await page.getByLabel("Path").fill("shop/db");
  await page.getByLabel("Key 1").fill("password");
  await page.getByLabel("Value 1").fill("hunter2");
  await expectAccessible(page);
  await button(page, "Save").click();
  await expect(row(page, "password")).toContainText("••••");
  await button(page, "Show values").click();
  await expect(row(page, "password")).toContainText("hunter2");

  await button(page, "Edit").click();
  await agent.call("PUT", "/v1/var/shop/db", { Items: { password: "theirs" } });
  await button(page, "Save").click();
  await expect(page.getByText("Someone else has changed this variable")).toBeVisible();
  await button(page, "Cancel").click();
  await expect(row(page, "password")).toContainText("theirs");
  await button(page, "Delete").click();
  await confirm(page);
  await expect(page).toHaveURL("/ui/variables");
  await expect(agent.call("GET", "/v1/var/shop/db")).rejects.toThrow("404");
});

test("a policy, a role and a token are made, and that token is offered only what it may do", async ({
  page,
  agent,
}) => {
  await agent.run(job("visible", { group: "count = 0" }));
  await page.goto("/ui/administration/policies");
  await button(page, "New policy").click();
  await page.getByLabel("Name").fill("readers");
  await expect(page.getByRole("textbox", { name: "Rules" })).toContainText('policy = "read"');
  await confirm(page);
  await tab(page, "Roles");
  await button(page, "New role").click();
  await page.getByLabel("Name").fill("support");
  await page.getByLabel("readers").check();
  await confirm(page);
  await tab(page, "Tokens");
  await button(page, "New token").click();
  await page.getByLabel("Name").fill("helpdesk");
  await page.getByLabel("support").check();
  await confirm(page);
  const secret = await page.locator(".secret").innerText();
  await expectAccessible(page);

  await page.getByRole("link", { name: "Your token" }).click();
  await button(page, "Sign out").click();
  await page.getByLabel("Secret ID").fill(secret);
  await button(page, "Sign in").click();
  await expect(page.getByRole("navigation", { name: "Sections" }).getByRole("link")).toHaveText([
    "Overview",
    "Jobs",
    "Allocations",
    "Evaluations",
    "Services",
  ]);
  await page.goto("/ui/jobs/visible@default");
  await expect(row(page, "raw_exec")).toBeVisible();
  await expect(page.getByRole("main").getByRole("button")).toHaveCount(0);
  await expect(page.getByRole("link", { name: "Edit" })).toBeHidden();
});

test.describe("with no token", () => {
  test.use({ signedIn: false });

  test("pages ask for one, and a wrong one is refused", async ({ page }) => {
    await page.goto("/ui/jobs/anything@default");
    await page.getByRole("main").getByRole("link", { name: "Sign in" }).click();
    await page.getByLabel("Secret ID").fill("11111111-2222-3333-4444-555555555555");
    await button(page, "Sign in").click();
    await expect(page.getByRole("alert")).toHaveText("That token does not exist, or has expired.");
    await expectAccessible(page);
  });

  test("a one-time link signs in, once", async ({ page, agent }) => {
    const link = `/ui/jobs?ott=${(await agent.call("PUT", "/v1/acl/token/onetime")).OneTimeToken.OneTimeSecretID}`;
    await page.goto(link);
    await expect(page.getByRole("link", { name: "Your token" })).toBeVisible();
    await expect(page).toHaveURL("/ui/jobs");
    await page.goto(link);
    await expect(page.getByText("was used already")).toBeVisible();
  });

  test("an OIDC provider signs in", async ({ page, agent }) => {
    const issuer = `http://127.0.0.1:${await freePort()}`;
    const provider = await serveProvider(issuer);
    try {
      await agent.tokenWith("staff", 'node { policy = "read" }');
      await agent.call("PUT", "/v1/acl/auth-method", {
        Name: "company",
        Type: "OIDC",
        TokenLocality: "local",
        MaxTokenTTL: "1h",
        Config: {
          OIDCDiscoveryURL: issuer,
          OIDCClientID: "ui",
          OIDCClientSecret: "s",
          BoundAudiences: ["ui"],
          AllowedRedirectURIs: [`${agent.address}/ui/settings/tokens`],
        },
      });
      await agent.call("PUT", "/v1/acl/binding-rule", { AuthMethod: "company", BindType: "policy", BindName: "staff" });
      await page.goto("/ui/settings/tokens");
      await button(page, "Sign in with company").click();
      await expect(page.getByRole("link", { name: "Fleet map" })).toBeVisible();
    } finally {
      provider.close().closeAllConnections();
    }
  });
});

/** An OIDC provider that lets everyone in. Its code is the nonce that it was given. */
async function serveProvider(issuer: string) {
  const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const encode = (part: object) => Buffer.from(JSON.stringify(part)).toString("base64url");
  const server = createServer(async (request, response) => {
    const { pathname, searchParams: asked } = new URL(request.url ?? "", issuer);
    if (pathname === "/authorize") {
      return response
        .writeHead(302, {
          Location: `${asked.get("redirect_uri")}?code=${asked.get("nonce")}&state=${asked.get("state")}`,
        })
        .end();
    }
    const nonce = new URLSearchParams(Buffer.concat(await request.toArray()).toString()).get("code");
    const now = Math.floor(Date.now() / 1000);
    const claims = `${encode({ alg: "RS256", kid: "k" })}.${encode({ iss: issuer, aud: "ui", sub: "ada", nonce, iat: now, exp: now + 600 })}`;
    const answers: Record<string, object> = {
      "/token": {
        access_token: "a",
        token_type: "Bearer",
        id_token: `${claims}.${sign("sha256", Buffer.from(claims), privateKey).toString("base64url")}`,
      },
      "/keys": { keys: [{ ...publicKey.export({ format: "jwk" }), kid: "k" }] },
    };
    const discovery = {
      issuer,
      authorization_endpoint: `${issuer}/authorize`,
      token_endpoint: `${issuer}/token`,
      jwks_uri: `${issuer}/keys`,
    };
    return response
      .writeHead(200, { "Content-Type": "application/json" })
      .end(JSON.stringify(answers[pathname] ?? discovery));
  }).listen(Number(new URL(issuer).port), "127.0.0.1");
  await once(server, "listening");
  return server;
}
