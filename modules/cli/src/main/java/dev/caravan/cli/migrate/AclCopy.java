package dev.caravan.cli.migrate;

import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.client.ApiException;
import dev.caravan.cli.client.Call;
import dev.caravan.cli.migrate.Step.Standing;
import dev.caravan.model.acl.AclPolicy;
import dev.caravan.model.acl.AclRole;
import dev.caravan.model.acl.AuthMethod;
import dev.caravan.model.acl.AuthMethodConfig;
import dev.caravan.model.acl.BindingRule;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Copies policies, roles, auth methods and binding rules, in that order, since each may name those before. */
record AclCopy(Nomad nomad, ApiClient caravan, Copier copier) {
    private static final String REDACTED = "redacted";

    void copy() {
        List<AclRole> roles;
        try {
            roles = caravan.at("/v1/acl/roles").list(AclRole.class);
        } catch (ApiException e) {
            copier.fail(
                    "ACLs: ",
                    Nomad.meansNoAcls(e)
                            ? "they are on in Nomad, and off in Caravan. Turn them on, and copy again"
                            : e.getMessage());
            return;
        }
        copier.each(
                "ACL policies",
                nomad.names("/v1/acl/policies", "Name"),
                name -> nomad.find("/v1/acl/policy/", name).map(reply -> policy(reply.as(AclPolicy.class))));
        copier.each(
                "ACL roles",
                nomad.list("/v1/acl/roles"),
                row -> row.at("Name").text(),
                row -> nomad.find("/v1/acl/role/", row.at("ID").text())
                        .map(reply -> role(reply.as(AclRole.class), roles)));
        copier.each(
                "Auth methods",
                nomad.names("/v1/acl/auth-methods", "Name"),
                name -> nomad.find("/v1/acl/auth-method/", name).map(reply -> method(reply.as(AuthMethod.class))));
        copier.each(
                "Binding rules",
                nomad.list("/v1/acl/binding-rules"),
                row -> row.at("ID").text() + " of " + row.at("AuthMethod").text(),
                row -> nomad.find("/v1/acl/binding-rule/", row.at("ID").text())
                        .map(reply -> rule(reply.as(BindingRule.class))));
    }

    private Step policy(AclPolicy wanted) {
        Call target = caravan.at("/v1/acl/policy/{}", wanted.name());
        return new Step(Step.compare(wanted, target.find(AclPolicy.class)), () -> target.put(wanted), List.of());
    }

    private Step role(AclRole wanted, List<AclRole> roles) {
        Optional<AclRole> ours =
                roles.stream().filter(role -> role.name().equals(wanted.name())).findFirst();
        return new Step(
                Step.compare(wanted, ours),
                () -> caravan.at("/v1/acl/role")
                        .put(wanted.withId(ours.map(AclRole::id).orElse(""))),
                List.of());
    }

    private Step method(AuthMethod theirs) {
        Call target = caravan.at("/v1/acl/auth-method/{}", theirs.name());
        Optional<AuthMethod> ours = target.find(AuthMethod.class);
        AuthMethodConfig config = theirs.config();
        boolean hidesSecret = config != null && config.clientSecret().equals(REDACTED);
        boolean hidesAssertion = config != null && hidesAssertion(config);
        UnaryOperator<AuthMethod> visible = method -> method.config() == null
                ? method
                : method.withConfig(method.config()
                        .withClientSecret(hidesSecret ? "" : method.config().clientSecret())
                        .withClientAssertion(
                                hidesAssertion ? null : method.config().clientAssertion()));
        List<String> notes = new ArrayList<>();
        String advice = ", which Nomad does not reveal. Set it with 'acl auth-method update -config'";
        if (hidesSecret) notes.add("not copied: the OIDC client secret" + advice);
        if (hidesAssertion) notes.add("not copied: the OIDC client assertion, for lack of its key" + advice);
        AuthMethod wanted = visible.apply(theirs);
        Standing standing = Step.compare(wanted.redacted(), ours.map(visible));
        return new Step(
                standing,
                () -> target.put(ours.map(old -> keepingSecrets(wanted, old)).orElse(wanted)),
                notes);
    }

    private static boolean hidesAssertion(AuthMethodConfig config) {
        AuthMethodConfig.ClientAssertion assertion = config.clientAssertion();
        if (assertion == null) return false;
        if (assertion.keySource().equals("client_secret"))
            return config.clientSecret().equals(REDACTED);
        return assertion.privateKey() != null && assertion.privateKey().pemKey().equals(REDACTED);
    }

    /** What the operator has entered since an earlier copy stays, since the server takes its placeholders back. */
    private static AuthMethod keepingSecrets(AuthMethod wanted, AuthMethod old) {
        AuthMethodConfig config = wanted.config();
        AuthMethodConfig before = old.config();
        if (config == null || before == null) return wanted;
        if (config.clientSecret().isEmpty()) config = config.withClientSecret(before.clientSecret());
        if (config.clientAssertion() == null && hidesAssertion(before))
            config = config.withClientAssertion(before.clientAssertion());
        return wanted.withConfig(config);
    }

    /** A rule has no name, and gets a new ID, so it is known by what it says. */
    private Step rule(BindingRule wanted) {
        boolean present = caravan.at("/v1/acl/binding-rules").list(BindingRule.class).stream()
                .anyMatch(ours -> Trees.sayTheSame(wanted, ours));
        return new Step(
                present ? Standing.SAME : Standing.ABSENT,
                () -> caravan.at("/v1/acl/binding-rule").put(wanted.withId("")),
                List.of());
    }
}
