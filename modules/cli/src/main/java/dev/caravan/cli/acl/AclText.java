package dev.caravan.cli.acl;

import dev.caravan.cli.output.Fields;
import dev.caravan.cli.output.Table;
import dev.caravan.cli.output.Text;
import dev.caravan.model.Durations;
import dev.caravan.model.acl.AclPolicy;
import dev.caravan.model.acl.AclRole;
import dev.caravan.model.acl.AclToken;
import dev.caravan.model.acl.AuthMethod;
import dev.caravan.model.acl.AuthMethodConfig;
import dev.caravan.model.acl.BindingRule;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How tokens, policies, roles and the ways to log in are shown. */
final class AclText {
    private static final DateTimeFormatter TIME = new DateTimeFormatterBuilder()
            .appendPattern("yyyy-MM-dd HH:mm:ss")
            .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
            .appendLiteral(" +0000 UTC")
            .toFormatter(Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private AclText() {}

    static String policy(AclPolicy policy) {
        String text = new Fields()
                .add("Name", policy.name())
                .add("Description", policy.description())
                .add("CreateIndex", policy.createIndex())
                .add("ModifyIndex", policy.modifyIndex())
                .toString();
        AclPolicy.JobAcl scope = policy.jobAcl();
        if (scope != null) {
            text += "\n\nAssociated Workload\n"
                    + new Fields()
                            .add("Namespace", scope.namespace())
                            .add("JobID", scope.jobId())
                            .add("Group", scope.group())
                            .add("Task", scope.task());
        }
        return text + "\n\nRules\n\n" + policy.rules();
    }

    static String policies(List<AclPolicy> policies) {
        return Table.<AclPolicy>of(policies)
                .column("Name", AclPolicy::name)
                .column("Description", AclPolicy::description)
                .orElse("No policies found");
    }

    static Fields role(AclRole role) {
        return new Fields()
                .add("ID", role.id())
                .add("Name", role.name())
                .add("Description", role.description())
                .add("Policies", policiesOf(role))
                .add("Create Index", role.createIndex())
                .add("Modify Index", role.modifyIndex());
    }

    static String roles(List<AclRole> roles) {
        return Table.<AclRole>of(roles)
                .column("ID", AclRole::id)
                .column("Name", AclRole::name)
                .column("Description", AclRole::description)
                .column("Policies", AclText::policiesOf)
                .orElse("No ACL roles found");
    }

    private static String policiesOf(AclRole role) {
        return role.policies().stream().map(AclRole.PolicyLink::name).sorted().collect(Collectors.joining(","));
    }

    static String token(AclToken token) {
        Fields fields = new Fields()
                .add("Accessor ID", token.accessorId())
                .add("Secret ID", token.secretId())
                .add("Name", token.name())
                .add("Type", token.type())
                .add("Global", token.global())
                .add("Create Time", time(token.createTime()))
                .add("Expiry Time", time(token.expirationTime()))
                .add("Create Index", token.createIndex())
                .add("Modify Index", token.modifyIndex());
        if (token.isManagement())
            return fields.add("Policies", "n/a").add("Roles", "n/a").toString();
        return fields.add("Policies", "[" + String.join(" ", token.policies()) + "]") + "\n\nRoles\n"
                + Table.<AclToken.RoleLink>of(token.roles())
                        .column("ID", AclToken.RoleLink::id)
                        .column("Name", AclToken.RoleLink::name)
                        .orElse("<none>");
    }

    static String tokens(List<AclToken> tokens) {
        return Table.<AclToken>of(tokens)
                .column("Name", AclToken::name)
                .column("Type", AclToken::type)
                .column("Global", AclToken::global)
                .column("Accessor ID", AclToken::accessorId)
                .column("Expired", token -> token.hasExpired(Instant.now()))
                .orElse("No tokens found");
    }

    static String method(AuthMethod method) {
        Fields fields = new Fields()
                .add("Name", method.name())
                .add("Type", method.type())
                .add("Locality", method.tokenLocality())
                .add("Max Token TTL", Durations.format(method.maxTokenTtl()))
                .add("Token Name Format", method.tokenNameFormat())
                .add("Default", method.isDefault())
                .add("Create Index", method.createIndex())
                .add("Modify Index", method.modifyIndex());
        return method.config() == null
                ? fields.toString()
                : fields + "\n\nAuth Method Config\n\n" + config(method.config());
    }

    private static Fields config(AuthMethodConfig config) {
        Fields fields = new Fields()
                .add("JWT Validation Public Keys", config.publicKeys())
                .add("JWKS URL", config.jwksUrl())
                .add("OIDC Discovery URL", config.discoveryUrl())
                .add("OIDC Client ID", config.clientId())
                .add("OIDC Client Secret", config.clientSecret());
        AuthMethodConfig.ClientAssertion assertion = config.clientAssertion();
        if (assertion != null) {
            fields.add("OIDC Client Assertion KeySource", assertion.keySource())
                    .add("OIDC Client Assertion Algorithm", assertion.keyAlgorithm())
                    .add("OIDC Client Assertion Audience", assertion.audience())
                    .addIf(
                            !assertion.extraHeaders().isEmpty(),
                            "OIDC Client Assertion Headers",
                            pairs(assertion.extraHeaders()));
        }
        return fields.add("OIDC Enable PKCE", config.enablePkce())
                .add("OIDC Disable UserInfo", config.disableUserInfo())
                .add("OIDC Scopes", config.scopes())
                .add("Bound audiences", config.boundAudiences())
                .add("Bound issuer", config.boundIssuer())
                .add("Allowed redirects URIs", config.allowedRedirectUris())
                .add("Discovery CA pem", config.discoveryCaPem())
                .add("JWKS CA cert", config.jwksCaCert())
                .add("Signing algorithms", config.signingAlgs())
                .add("Expiration Leeway", Durations.format(config.expirationLeeway()))
                .add("NotBefore Leeway", Durations.format(config.notBeforeLeeway()))
                .add("ClockSkew Leeway", Durations.format(config.clockSkewLeeway()))
                .add("Claim mappings", pairs(config.claimMappings()))
                .add("List claim mappings", pairs(config.listClaimMappings()));
    }

    static String methods(List<AuthMethod> methods) {
        return Table.<AuthMethod>of(methods)
                .column("Name", AuthMethod::name)
                .column("Type", AuthMethod::type)
                .column("Default", AuthMethod::isDefault)
                .orElse("No ACL auth methods found");
    }

    static Fields rule(BindingRule rule) {
        return new Fields()
                .add("ID", rule.id())
                .add("Description", rule.description())
                .add("Auth Method", rule.authMethod())
                .add("Selector", Text.quote(rule.selector()))
                .add("Bind Type", rule.bindType())
                .add("Bind Name", rule.bindName())
                .add("Create Time", time(rule.createTime()))
                .add("Modify Time", time(rule.modifyTime()))
                .add("Create Index", rule.createIndex())
                .add("Modify Index", rule.modifyIndex());
    }

    static String rules(List<BindingRule> rules) {
        return Table.<BindingRule>of(rules)
                .column("ID", BindingRule::id)
                .column("Description", BindingRule::description)
                .column("Auth Method", BindingRule::authMethod)
                .orElse("No ACL binding rules found");
    }

    private static String pairs(Map<String, String> map) {
        return map.entrySet().stream()
                .map(entry -> "{" + entry.getKey() + ": " + entry.getValue() + "}")
                .collect(Collectors.joining("; "));
    }

    private static String time(@Nullable Instant time) {
        return time == null ? "" : TIME.format(time);
    }
}
