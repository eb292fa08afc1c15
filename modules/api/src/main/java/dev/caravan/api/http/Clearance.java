package dev.caravan.api.http;

import dev.caravan.acl.Acl;
import dev.caravan.acl.Authenticator;
import dev.caravan.acl.Principal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What is known of one request's caller. It stays on this agent: whoever is handed the request finds out anew. */
public final class Clearance {
    /** That of a request that no router has taken yet. */
    static final Clearance NONE = new Clearance(_ -> Optional.empty(), _ -> false);

    private final Authenticator authenticator;
    private final Permission permission;
    private volatile @Nullable Principal known;

    Clearance(Authenticator authenticator, Permission permission) {
        this.authenticator = authenticator;
        this.permission = permission;
    }

    Optional<Principal> principal(Request request) {
        if (known == null) known = authenticator.authenticate(request.token()).orElse(null);
        return Optional.ofNullable(known);
    }

    boolean shows(Acl acl, String namespace) {
        return permission.shows(acl, namespace);
    }

    boolean holdsNow(Request request) {
        known = null;
        return permission.allows(request);
    }
}
