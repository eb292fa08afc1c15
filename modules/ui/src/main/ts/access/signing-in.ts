import { get, put, reasonOf, token } from "../api/http";
import { toast } from "../kit/Toasts";
import { links } from "../shell/links";
import { navigate } from "../shell/router";

export interface Token {
  AccessorID: string;
  SecretID: string;
  Name: string;
  Type: string;
  Global: boolean;
  Policies: string[] | null;
  Roles: { ID: string; Name: string }[] | null;
  CreateTime: string;
  ExpirationTime?: string | null;
}

export interface AuthMethod {
  Name: string;
  Type: string;
  Default: boolean;
}

const PENDING_LOGIN = "caravan.oidc";
const WITHOUT_TOKEN = { secret: "" };

/** Takes a token's secret, or a JWT if there is an auth method for those. */
export async function signIn(secret: string, methods: AuthMethod[]): Promise<void> {
  const jwtMethods = methods.filter((method) => method.Type === "JWT");
  const method =
    secret.split(".").length === 3 ? (jwtMethods.find((each) => each.Default) ?? jwtMethods[0]) : undefined;
  if (method) {
    token.set(
      (await put<Token>("/v1/acl/login", { AuthMethodName: method.Name, LoginToken: secret }, WITHOUT_TOKEN)).SecretID,
    );
  } else {
    await get("/v1/acl/token/self", { secret });
    token.set(secret);
  }
}

export async function beginOidc(method: string): Promise<void> {
  const nonce = Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) => part.toString(16)).join("");
  const login = { AuthMethodName: method, ClientNonce: nonce, RedirectURI: location.origin + links.signIn };
  const { AuthURL } = await put<{ AuthURL: string }>("/v1/acl/oidc/auth-url", login, WITHOUT_TOKEN);
  if (!/^https?:/.test(AuthURL)) throw new Error(`The provider's address is not a web address: ${AuthURL}`);
  sessionStorage.setItem(PENDING_LOGIN, JSON.stringify(login));
  location.assign(AuthURL);
}

/** Redeems a one-time link, or the answer of an OIDC provider, and takes it out of the address. */
export async function finishSignIn(): Promise<void> {
  const url = new URL(location.href);
  const { ott, code, state, iss, error, error_description } = Object.fromEntries(url.searchParams);
  const pending = sessionStorage.getItem(PENDING_LOGIN);
  try {
    if (ott) {
      url.searchParams.delete("ott");
      navigate(url.href, "replace");
      token.set(
        (await put<{ Token: Token }>("/v1/acl/token/onetime/exchange", { OneTimeSecretID: ott }, WITHOUT_TOKEN)).Token
          .SecretID,
      );
    } else if (pending && (code || error)) {
      sessionStorage.removeItem(PENDING_LOGIN);
      navigate(links.signIn, "replace");
      if (!code) throw new Error(error_description ?? error);
      token.set(
        (
          await put<Token>(
            "/v1/acl/oidc/complete-auth",
            { ...JSON.parse(pending), Code: code, State: state, Iss: iss },
            WITHOUT_TOKEN,
          )
        ).SecretID,
      );
      navigate("/ui/", "replace");
    }
  } catch (failure) {
    toast(ott ? "This link has expired, or was used already." : `Signing in failed: ${reasonOf(failure)}`, "bad");
  }
}
