package dev.caravan.acl;

import dev.caravan.model.acl.Claims;
import org.jspecify.annotations.Nullable;

/** Who is asking, and what they may do. */
public record Principal(Acl acl, @Nullable Claims claims) {
    /** Everyone, while ACLs are off. */
    public static final Principal UNCHECKED = new Principal(Acl.MANAGEMENT, null);
}
