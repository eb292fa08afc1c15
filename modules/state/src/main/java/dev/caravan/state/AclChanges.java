package dev.caravan.state;

import dev.caravan.model.acl.AclPolicy;
import dev.caravan.model.acl.AclRole;
import dev.caravan.model.acl.AclToken;
import dev.caravan.model.acl.AuthMethod;
import dev.caravan.model.acl.BindingRule;
import dev.caravan.model.acl.OneTimeToken;
import java.util.List;

/** What one command did to the {@link AclTables}. */
public record AclChanges(
        List<Change<AclPolicy>> policies,
        List<Change<AclRole>> roles,
        List<Change<AclToken>> tokens,
        List<Change<OneTimeToken>> oneTimeTokens,
        List<Change<AuthMethod>> authMethods,
        List<Change<BindingRule>> bindingRules) {
    static final AclChanges NONE = new AclChanges(List.of(), List.of(), List.of(), List.of(), List.of(), List.of());

    public int rowCount() {
        return policies.size()
                + roles.size()
                + tokens.size()
                + oneTimeTokens.size()
                + authMethods.size()
                + bindingRules.size();
    }
}
