package dev.caravan.server.acl;

import dev.caravan.acl.Policy;
import dev.caravan.hcl.source.HclException;
import dev.caravan.model.acl.AclPolicy;
import dev.caravan.model.acl.AclRole;
import dev.caravan.server.Server;
import dev.caravan.state.Applied;
import dev.caravan.state.command.AclCommand;
import java.util.UUID;

/** Checks policies and roles, and stores them. */
public record Policies(Server server) {
    public Applied put(AclPolicy policy) {
        var mistakes = new Mistakes("policy");
        mistakes.checkName(policy.name());
        mistakes.checkLength("description", policy.description());
        try {
            Policy.parse(policy.name(), policy.rules());
        } catch (HclException e) {
            mistakes.add("failed to parse rules: " + e.getMessage());
        }
        AclPolicy.JobAcl scope = policy.jobAcl();
        if (scope != null) {
            mistakes.addIf(
                    scope.namespace().isEmpty() && !scope.jobId().isEmpty(), "namespace must be set to set job ID");
            mistakes.addIf(scope.jobId().isEmpty() && !scope.group().isEmpty(), "job ID must be set to set group");
            mistakes.addIf(scope.group().isEmpty() && !scope.task().isEmpty(), "group must be set to set task");
        }
        mistakes.refuseIfAny();
        return server.submit(new AclCommand.PutPolicy(policy));
    }

    /** One with no ID is new. */
    public AclRole put(AclRole role) {
        var mistakes = new Mistakes("role");
        mistakes.checkName(role.name());
        mistakes.checkLength("description", role.description());
        mistakes.addIf(role.policies().isEmpty(), "at least one policy should be specified");
        mistakes.refuseIfAny();
        boolean isNew = role.id().isEmpty();
        AclRole saved = role.withId(isNew ? UUID.randomUUID().toString() : role.id())
                .withPolicies(role.policies().stream().distinct().toList());
        return server.submit(new AclCommand.PutRole(saved, isNew))
                .state()
                .acl()
                .roles()
                .at(saved.id());
    }
}
