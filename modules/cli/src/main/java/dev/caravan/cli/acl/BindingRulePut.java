package dev.caravan.cli.acl;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.acl.BindingRule;
import java.util.List;

final class BindingRulePut extends ApiCommand {
    private final Option<String> description = options.text("description", "text", "What the rule is for.");
    private final Option<String> method =
            options.text("auth-method", "name", "The auth method whose logins it applies to.");
    private final Option<String> selector = options.text(
            "selector", "filter", "Whom it applies to, such as '\"ops\" in list.groups'; everyone by default.");
    private final Option<String> bindType = options.choice(
            "bind-type", List.of(BindingRule.ROLE, BindingRule.POLICY, BindingRule.MANAGEMENT), "What they get.");
    private final Option<String> bindName =
            options.text("bind-name", "name", "The role or the policy. It may hold claims, as in team-${value.team}.");
    private final DataFormat format = new DataFormat(options, terminal);

    BindingRulePut(Terminal terminal, boolean isNew) {
        super(
                terminal,
                isNew ? "" : "<id>",
                isNew
                        ? "Gives a role, a policy or management to some of those who log in by an auth method."
                        : "Changes a binding rule. What is not given stays.");
    }

    @Override
    protected int execute(List<String> arguments) {
        String id = arguments.isEmpty() ? "" : arguments.getFirst();
        var rule = new BindingRule(
                id,
                description.get(),
                method.get(),
                selector.get(),
                bindType.orElse(""),
                bindName.get(),
                null,
                null,
                0,
                0);
        return Kind.BINDING_RULE.print(
                (id.isEmpty() ? Kind.BINDING_RULE.fresh(api()) : Kind.BINDING_RULE.one(api(), id)).put(rule),
                format,
                terminal);
    }
}
