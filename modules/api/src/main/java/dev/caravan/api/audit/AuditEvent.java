package dev.caravan.api.audit;

import dev.caravan.acl.Principal;
import dev.caravan.model.Id;
import dev.caravan.model.acl.AclPolicy;
import dev.caravan.model.acl.AclToken;
import dev.caravan.model.acl.Claims;
import dev.caravan.model.codec.Json;
import dev.caravan.model.codec.OmitEmpty;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One line of the audit log, in the form that Nomad Enterprise documents. */
record AuditEvent(
        @Json("created_at") Instant createdAt,
        @Json("event_type") String eventType,
        @Json("payload") Payload payload) {

    /** @param auth null with ACLs off, and for a token that is not known */
    record Payload(
            @Json("id") Id id,
            @Json("stage") String stage,
            @Json("type") String type,
            @Json("timestamp") Instant timestamp,
            @Json("version") int version,
            @Json("auth") @OmitEmpty @Nullable Auth auth,
            @Json("request") Asked request,
            @Json("response") @OmitEmpty @Nullable Answered response) {}

    record Auth(
            @Json("accessor_id") String accessorId,
            @Json("name") String name,
            @Json("policies") @OmitEmpty List<String> policies,
            @Json("roles") @OmitEmpty List<String> roles,
            @Json("global") @OmitEmpty boolean global,
            @Json("create_time") String createTime) {
        private static final String NEVER = "0001-01-01T00:00:00Z";

        static @Nullable Auth of(Principal principal) {
            AclToken token = principal.token();
            if (token != null) {
                List<String> roles =
                        token.roles().stream().map(AclToken.RoleLink::id).toList();
                return new Auth(
                        token.accessorId(),
                        token.name(),
                        token.policies(),
                        roles,
                        token.global(),
                        Objects.toString(token.createTime(), NEVER));
            }
            List<String> policies =
                    principal.policies().stream().map(AclPolicy::name).toList();
            return switch (principal.claims()) {
                case null -> null;
                case Claims.OfNode(Id node) -> new Auth(node.toString(), "node", policies, List.of(), false, NEVER);
                case Claims.OfWorkload work ->
                    new Auth(
                            work.allocation().toString(),
                            String.join(":", "workload", work.namespace(), work.job(), work.group(), work.task()),
                            policies,
                            List.of(),
                            false,
                            NEVER);
            };
        }
    }

    record Asked(
            @Json("id") Id id,
            @Json("operation") String operation,
            @Json("endpoint") String endpoint,
            @Json("namespace") Map<String, String> namespace,
            @Json("request_meta") Sender requestMeta,
            @Json("node_meta") Map<String, String> nodeMeta) {}

    record Sender(
            @Json("remote_address") String remoteAddress,
            @Json("user_agent") String userAgent) {}

    record Answered(
            @Json("status_code") int statusCode,
            @Json("error") @OmitEmpty String error) {}
}
