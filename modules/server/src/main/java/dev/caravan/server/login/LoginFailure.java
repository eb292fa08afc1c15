package dev.caravan.server.login;

/** Why someone is not let in. It is shown to them, so it holds no secret. */
public sealed class LoginFailure extends Exception {
    /** The JWT itself is not to be believed. */
    public static final class BadToken extends LoginFailure {
        BadToken(String reason) {
            super(reason);
        }
    }

    LoginFailure(String reason) {
        super(reason, null, false, false);
    }
}
