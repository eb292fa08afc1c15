package dev.caravan.server.login;

import dev.caravan.model.acl.AclToken;
import dev.caravan.model.acl.AuthMethod;
import dev.caravan.model.acl.BindingRule;
import dev.caravan.state.AclTables;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Works out which token someone's claims have earned. */
final class Binder {
    private Binder() {}

    /** It has no secret yet. A rule that names a role or a policy that does not exist binds nothing. */
    static AclToken bind(AuthMethod method, MappedClaims claims, AclTables acl) throws LoginFailure {
        String name = claims.fill(
                method.tokenNameFormat(), Map.of("auth_method_type", method.type(), "auth_method_name", method.name()));
        AclToken token = AclToken.named(name, AclToken.CLIENT)
                .withGlobal(method.makesGlobalTokens())
                .withExpirationTtl(method.maxTokenTtl());
        List<BindingRule> rules = acl.bindingRules()
                .all()
                .filter(rule -> rule.authMethod().equals(method.name()) && claims.pass(rule.selector()))
                .toList();
        if (rules.stream().anyMatch(rule -> rule.bindType().equals(BindingRule.MANAGEMENT)))
            return token.withType(AclToken.MANAGEMENT);
        Set<String> policies = new TreeSet<>();
        List<AclToken.RoleLink> roles = new ArrayList<>();
        for (BindingRule rule : rules) {
            // As in Nomad, the team "Red" gets the policy "team-red".
            String bound = claims.inLowerCase().fill(rule.bindName(), Map.of());
            if (rule.bindType().equals(BindingRule.ROLE)) {
                acl.roleNamed(bound).ifPresent(role -> roles.add(new AclToken.RoleLink(role.id(), role.name())));
            } else if (acl.policies().get(bound) != null) {
                policies.add(bound);
            }
        }
        if (policies.isEmpty() && roles.isEmpty()) throw new LoginFailure("no role or policy bindings matched");
        return token.withPolicies(List.copyOf(policies)).withRoles(roles);
    }
}
