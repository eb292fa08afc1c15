import { useEffect, useState } from "preact/hooks";
import { ApiError, get, reasonOf, token } from "../api/http";
import { useLive } from "../api/live";
import { useMay } from "../api/rights";
import { Action, Field } from "../kit/Action";
import { Empty } from "../kit/Loaded";
import { Tags, Time } from "../kit/marks";
import { Card, Facts, Page } from "../kit/Page";
import { navigate } from "../shell/router";
import { type AuthMethod, beginOidc, signIn, type Token } from "./signing-in";

export function SignInPage() {
  const { aclsEnabled } = useMay();
  const own = useLive<Token>(aclsEnabled && token.value ? "/v1/acl/token/self" : undefined).data;
  if (!aclsEnabled) {
    return (
      <Page title="Sign in">
        <Empty>ACLs are off in this cluster, so no token is needed.</Empty>
      </Page>
    );
  }
  const signOut = token.value && (
    <button type="button" onClick={() => token.set("")}>
      Sign out
    </button>
  );
  return (
    <Page title={own ? "Your token" : "Sign in"} actions={signOut}>
      {own ? (
        <Facts
          facts={{
            Name: own.Name,
            Type: own.Type,
            Accessor: <code>{own.AccessorID}</code>,
            Policies: own.Policies?.length ? <Tags tags={own.Policies} /> : undefined,
            Roles: own.Roles?.length ? <Tags tags={own.Roles.map((role) => role.Name)} /> : undefined,
            Expires: own.ExpirationTime ? <Time at={own.ExpirationTime} /> : "never",
          }}
        />
      ) : (
        <Ways />
      )}
    </Page>
  );
}

function Ways() {
  const [methods, setMethods] = useState<AuthMethod[]>([]);
  const [failure, setFailure] = useState("");
  useEffect(() => {
    get<AuthMethod[] | null>("/v1/acl/auth-methods", { secret: "" }).then(
      (found) => setMethods(found ?? []),
      (error) => setFailure(reasonOf(error)),
    );
  }, []);
  const submit = (form: HTMLFormElement) =>
    signIn(String(new FormData(form).get("secret")).trim(), methods).then(
      () => navigate("/ui/"),
      (error) =>
        setFailure(
          error instanceof ApiError && error.status === 403
            ? "That token does not exist, or has expired."
            : reasonOf(error),
        ),
    );
  const providers = methods.filter((method) => method.Type === "OIDC");
  return (
    <div class="stack narrow">
      {providers.length > 0 && (
        <Card title="With your account">
          <div class="row">
            {providers.map(({ Name }) => (
              <Action key={Name} label={`Sign in with ${Name}`} tone="primary" run={() => beginOidc(Name)} />
            ))}
          </div>
        </Card>
      )}
      <Card title="With a token">
        <form
          class="stack"
          onSubmit={(event) => {
            event.preventDefault();
            void submit(event.currentTarget);
          }}
        >
          <Field label="Secret ID" hint={methods.some((method) => method.Type === "JWT") ? "or a JWT" : undefined}>
            <input name="secret" type="password" autocomplete="off" required />
          </Field>
          {failure && (
            <p class="notice bad" role="alert">
              {failure}
            </p>
          )}
          <div class="row">
            <button type="submit" class="primary">
              Sign in
            </button>
            <small>
              Or run <code>caravan ui -authenticate</code>
            </small>
          </div>
        </form>
      </Card>
    </div>
  );
}
