package dev.caravan.server.login;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.acl.AclSettings;
import dev.caravan.filter.Filter;
import dev.caravan.filter.FilterException;
import dev.caravan.model.Durations;
import dev.caravan.model.acl.AuthMethod;
import dev.caravan.model.acl.AuthMethodConfig;
import dev.caravan.model.acl.BindingRule;
import dev.caravan.server.Server;
import dev.caravan.server.acl.Mistakes;
import dev.caravan.state.Refusal;
import dev.caravan.state.command.AclCommand;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Checks auth methods and binding rules, and stores them. An update keeps what it leaves out. */
public record AuthMethods(Server server) {
    private static final String DEFAULT_NAME_FORMAT = "${auth_method_type}-${auth_method_name}";

    public AuthMethod put(AuthMethod given) {
        AuthMethod method =
                completed(given, server.consistentState().acl().authMethods().get(given.name()));
        var mistakes = new Mistakes("auth method");
        mistakes.checkName(method.name());
        mistakes.addIf(
                !List.of(AuthMethod.OIDC, AuthMethod.JWT).contains(method.type()),
                "invalid type '" + method.type() + "': it must be OIDC or JWT");
        mistakes.addIf(
                !List.of("local", "global").contains(method.tokenLocality()),
                "invalid token locality '" + method.tokenLocality() + "': it must be local or global");
        AclSettings limits = server.settings().acl();
        mistakes.addIf(
                method.maxTokenTtl().compareTo(limits.minTokenTtl()) < 0
                        || method.maxTokenTtl().compareTo(limits.maxTokenTtl()) > 0,
                "invalid MaxTokenTTL value '%s' (should be between %s and %s)"
                        .formatted(
                                Durations.format(method.maxTokenTtl()),
                                Durations.format(limits.minTokenTtl()),
                                Durations.format(limits.maxTokenTtl())));
        if (method.config() == null) mistakes.add("missing auth method Config");
        else check(method.config(), method.type(), mistakes);
        mistakes.refuseIfAny();
        return server.submit(new AclCommand.PutAuthMethod(method))
                .state()
                .acl()
                .authMethods()
                .at(method.name());
    }

    private static AuthMethod completed(AuthMethod given, @Nullable AuthMethod old) {
        AuthMethod before = requireNonNullElse(old, given);
        AuthMethodConfig config = given.config() == null ? before.config() : given.config();
        if (config != null && before.config() != null) config = config.withSecretsOf(before.config());
        if (config != null && config.clientAssertion() != null)
            config = config.withClientAssertion(ClientAssertions.withDefaults(config.clientAssertion(), config));
        return given.with()
                .type(or(given.type(), before.type()))
                .tokenLocality(or(given.tokenLocality(), before.tokenLocality()))
                .tokenNameFormat(or(given.tokenNameFormat(), or(before.tokenNameFormat(), DEFAULT_NAME_FORMAT)))
                .maxTokenTtl(given.maxTokenTtl().isZero() ? before.maxTokenTtl() : given.maxTokenTtl())
                .config(config)
                .build();
    }

    private void check(AuthMethodConfig config, String type, Mistakes mistakes) {
        if (type.equals(AuthMethod.OIDC)) {
            mistakes.checkGiven("OIDCDiscoveryURL", config.discoveryUrl());
            mistakes.checkGiven("OIDCClientID", config.clientId());
        } else {
            mistakes.addIf(
                    config.publicKeys().isEmpty()
                            && config.jwksUrl().isEmpty()
                            && config.discoveryUrl().isEmpty(),
                    "a JWT auth method needs OIDCDiscoveryURL, JWKSURL or JWTValidationPubKeys");
        }
        for (String url : List.of(config.discoveryUrl(), config.jwksUrl()))
            mistakes.addIf(
                    !url.isEmpty() && !ProviderClient.isWebAddress(url), "\"" + url + "\" is not an HTTP address");
        for (String algorithm : config.signingAlgs())
            mistakes.addIf(
                    !JwtCheck.ALGORITHMS.contains(algorithm),
                    "the signing algorithm \"" + algorithm + "\" is not one of " + JwtCheck.ALGORITHMS);
        config.publicKeys().forEach(pem -> attempt("JWTValidationPubKeys", () -> PemKeys.publicKey(pem), mistakes));
        config.discoveryCaPem().forEach(pem -> attempt("DiscoveryCaPem", () -> PemKeys.certificates(pem), mistakes));
        if (!config.jwksCaCert().isEmpty())
            attempt("JWKSCACert", () -> PemKeys.certificates(config.jwksCaCert()), mistakes);
        AuthMethodConfig.ClientAssertion assertion = config.clientAssertion();
        if (assertion != null)
            attempt("OIDCClientAssertion", () -> Logins.assertionsOf(server).sign(assertion, config), mistakes);
    }

    private static void attempt(String field, Runnable use, Mistakes mistakes) {
        try {
            use.run();
        } catch (IllegalArgumentException e) {
            mistakes.add("invalid " + field + ": " + e.getMessage());
        }
    }

    /** One with no ID is new. */
    public BindingRule put(BindingRule given) {
        BindingRule rule = given.id().isEmpty() ? given.withId(UUID.randomUUID().toString()) : completed(given);
        var mistakes = new Mistakes("binding rule");
        mistakes.checkGiven("auth method", rule.authMethod());
        mistakes.checkLength("description", rule.description());
        switch (rule.bindType()) {
            case BindingRule.ROLE, BindingRule.POLICY -> mistakes.checkGiven("bind name", rule.bindName());
            case BindingRule.MANAGEMENT -> mistakes.addIf(!rule.bindName().isEmpty(), "bind name should be empty");
            default -> mistakes.add("the bind type must be role, policy or management");
        }
        try {
            if (!rule.selector().isBlank()) Filter.compile(rule.selector());
        } catch (FilterException e) {
            mistakes.add("selector is invalid: " + e.getMessage());
        }
        mistakes.refuseIfAny();
        return server.submit(new AclCommand.PutBindingRule(rule))
                .state()
                .acl()
                .bindingRules()
                .at(rule.id());
    }

    private BindingRule completed(BindingRule given) {
        BindingRule old = server.consistentState()
                .acl()
                .bindingRules()
                .find(given.id())
                .orElseThrow(() -> Refusal.invalid("cannot find binding rule " + given.id()));
        if (!or(given.authMethod(), old.authMethod()).equals(old.authMethod()))
            throw Refusal.invalid("cannot update auth method for binding rule, create a new rule");
        String type = or(given.bindType(), old.bindType());
        return given.with()
                .description(or(given.description(), old.description()))
                .authMethod(old.authMethod())
                // An empty selector would let everyone in, so that takes a new rule.
                .selector(or(given.selector(), old.selector()))
                .bindType(type)
                .bindName(type.equals(BindingRule.MANAGEMENT) ? given.bindName() : or(given.bindName(), old.bindName()))
                .build();
    }

    private static String or(String given, String otherwise) {
        return given.isEmpty() ? otherwise : given;
    }
}
