package dev.caravan.cli.acl;

import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.client.Call;
import dev.caravan.cli.client.Response;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.acl.AclPolicy;
import dev.caravan.model.acl.AclRole;
import dev.caravan.model.acl.AclToken;
import dev.caravan.model.acl.AuthMethod;
import dev.caravan.model.acl.BindingRule;
import java.util.List;
import java.util.function.Function;

/**
 * One kind of thing under {@code /v1/acl}, for the commands that are alike for all.
 *
 * @param key the argument that names one
 * @param deleted what scripts expect to read after a deletion
 */
record Kind<T>(
        String noun,
        String plural,
        String key,
        Class<T> type,
        Function<T, Object> details,
        Function<List<T>, Object> table,
        String deleted) {
    static final Kind<AclPolicy> POLICY = new Kind<>(
            "policy",
            "policies",
            "<name>",
            AclPolicy.class,
            AclText::policy,
            AclText::policies,
            "Successfully deleted %s policy!");
    static final Kind<AclRole> ROLE = new Kind<>(
            "role", "roles", "<id>", AclRole.class, AclText::role, AclText::roles, "ACL role %s successfully deleted");
    static final Kind<AclToken> TOKEN = new Kind<>(
            "token",
            "tokens",
            "<accessor>",
            AclToken.class,
            AclText::token,
            AclText::tokens,
            "Token %s successfully deleted");
    static final Kind<AuthMethod> AUTH_METHOD = new Kind<>(
            "auth method",
            "auth methods",
            "<name>",
            AuthMethod.class,
            AclText::method,
            AclText::methods,
            "ACL auth method %s successfully deleted");
    static final Kind<BindingRule> BINDING_RULE = new Kind<>(
            "binding rule",
            "binding rules",
            "<id>",
            BindingRule.class,
            AclText::rule,
            AclText::rules,
            "ACL binding rule %s successfully deleted");

    Call all(ApiClient api) {
        return api.at("/v1/acl/{}", plural.replace(' ', '-'));
    }

    Call fresh(ApiClient api) {
        return api.at("/v1/acl/{}", noun.replace(' ', '-'));
    }

    Call one(ApiClient api, String id) {
        return api.at("/v1/acl/{}/{}", noun.replace(' ', '-'), id);
    }

    int print(Response reply, DataFormat format, Terminal terminal) {
        return format.printOne(reply, type, found -> terminal.println(details.apply(found)));
    }
}
