package dev.caravan.server.login;

/** Why someone is not let in. It is shown to them, so it holds no secret. */
public final class LoginFailure extends Exception {
    LoginFailure(String reason) {
        super(reason, null, false, false);
    }
}
