package dev.caravan.integrations.vault;

import java.util.Set;

/** A request that Vault refused or never got. The message holds no token and no secret. */
public final class VaultException extends Exception {
    private static final int UNREACHABLE = 0;
    private static final int FORBIDDEN = 403;
    private static final int NOT_FOUND = 404;

    /** Not replicated yet, rate limited, and the statuses of a standby that cannot serve. */
    private static final Set<Integer> PASSING = Set.of(UNREACHABLE, 412, 429, 472, 473, 474);

    private final int status;

    VaultException(int status, String message) {
        super(message);
        this.status = status;
    }

    VaultException(String message, Throwable cause) {
        super(message, cause);
        status = UNREACHABLE;
    }

    static VaultException unreachable(String message) {
        return new VaultException(UNREACHABLE, message);
    }

    static VaultException notFound(String path) {
        return new VaultException(NOT_FOUND, "no secret exists at " + path);
    }

    /** Whether Vault is away, sealed or busy, as opposed to having said no. */
    public boolean isOutage() {
        // A login is a "bad request" also when Vault could not get the keys to check it with.
        return status >= 500 || PASSING.contains(status) || reason().contains("fetching keys");
    }

    public boolean isForbidden() {
        return status == FORBIDDEN;
    }

    public boolean isNotFound() {
        return status == NOT_FOUND;
    }

    public String reason() {
        return String.valueOf(getMessage());
    }
}
