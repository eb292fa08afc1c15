package dev.caravan.model.view;

import dev.caravan.model.Bytes;
import dev.caravan.model.acl.AclPolicy;
import dev.caravan.model.acl.AclToken;
import dev.caravan.model.acl.AuthMethod;
import dev.caravan.model.acl.OneTimeToken;
import dev.caravan.model.codec.Json;
import org.jspecify.annotations.Nullable;

/** The bodies under {@code /v1/acl} that are not rows of the state. */
public final class AclBodies {
    private AclBodies() {}

    public record Bootstrap(String bootstrapSecret) {}

    public record PolicyStub(
            String name,
            String description,
            @Json("JobACL") AclPolicy.@Nullable JobAcl jobAcl,
            Bytes hash,
            long createIndex,
            long modifyIndex) {
        public static PolicyStub of(AclPolicy policy) {
            return new PolicyStub(
                    policy.name(),
                    policy.description(),
                    policy.jobAcl(),
                    policy.hash(),
                    policy.createIndex(),
                    policy.modifyIndex());
        }
    }

    /** All that anyone may know of a method. */
    public record AuthMethodStub(
            String name,
            String type,
            @Json("Default") boolean isDefault,
            Bytes hash,
            long createIndex,
            long modifyIndex) {
        public static AuthMethodStub of(AuthMethod method) {
            return new AuthMethodStub(
                    method.name(),
                    method.type(),
                    method.isDefault(),
                    method.hash(),
                    method.createIndex(),
                    method.modifyIndex());
        }
    }

    public record OneTimeTokenMade(OneTimeToken oneTimeToken, long index) {}

    public record Exchange(String oneTimeSecretId) {}

    public record Exchanged(AclToken token, long index) {}

    public record Login(String authMethodName, String loginToken) {}

    /** Starts a login, and with the last three, which the provider adds, completes it. */
    public record OidcLogin(
            String authMethodName,
            String clientNonce,
            @Json("RedirectURI") String redirectUri,
            String state,
            String code,
            String iss) {}

    public record AuthUrl(String authUrl) {}
}
