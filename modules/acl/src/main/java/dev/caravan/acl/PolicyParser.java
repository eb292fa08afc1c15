package dev.caravan.acl;

import dev.caravan.hcl.config.ConfigParser;
import dev.caravan.hcl.config.ConfigValue;
import dev.caravan.hcl.config.ConfigValue.Entry;
import dev.caravan.hcl.config.ConfigValue.Section;
import dev.caravan.hcl.source.HclException;
import dev.caravan.hcl.source.Range;
import dev.caravan.hcl.source.Source;
import dev.caravan.hcl.source.Spelling;
import dev.caravan.hcl.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a policy's HCL or JSON. */
final class PolicyParser {
    private static final Pattern NAME = Pattern.compile("[a-zA-Z0-9*-]{1,128}");
    private static final Pattern POOL_NAME = Pattern.compile("[a-zA-Z0-9_*-]{1,128}");
    private static final Pattern PATH = Pattern.compile("[^/\\x00][^\\x00]*");
    private static final List<String> BLOCKS = List.of(
            "namespace", "node_pool", "host_volume", "agent", "node", "operator", "quota", "plugin", "sentinel");

    private record Labelled(String label, Section body) {}

    private PolicyParser() {}

    static Policy parse(Source source) {
        Section root = ConfigParser.parse(source);
        if (root.entries().isEmpty() && !source.text().isEmpty())
            throw new HclException(root.range(), "The policy has no rules.");
        for (Entry entry : root.entries()) requireOneOf(BLOCKS, entry.key(), entry.keyRange(), "a kind of rule");
        return new Policy(
                labelled(root, RuleKind.NAMESPACE, NAME)
                        .map(PolicyParser::namespace)
                        .toList(),
                named(root, RuleKind.NODE_POOL, POOL_NAME),
                named(root, RuleKind.HOST_VOLUME, NAME),
                single(root, RuleKind.AGENT),
                single(root, RuleKind.NODE),
                single(root, RuleKind.OPERATOR),
                single(root, RuleKind.QUOTA),
                single(root, RuleKind.PLUGIN),
                single(root, RuleKind.SENTINEL));
    }

    private static Policy.NamespaceRule namespace(Labelled block) {
        Policy.Rule rule = rule(block.body(), RuleKind.NAMESPACE);
        Section variables = atMostOne(block.body(), "variables");
        return new Policy.NamespaceRule(
                block.label(), rule.policy(), rule.capabilities(), variables == null ? null : variables(variables));
    }

    private static Policy.Variables variables(Section block) {
        List<Policy.PathRule> paths = named(block, RuleKind.PATH, PATH).stream()
                .map(rule -> new Policy.PathRule(rule.name(), rule.capabilities()))
                .toList();
        if (paths.isEmpty()) throw new HclException(block.range(), "A variables block needs at least one path block.");
        return new Policy.Variables(paths);
    }

    private static List<Policy.NamedRule> named(Section parent, RuleKind<?> kind, Pattern form) {
        return labelled(parent, kind, form)
                .map(block -> {
                    Policy.Rule rule = rule(block.body(), kind);
                    return new Policy.NamedRule(block.label(), rule.policy(), rule.capabilities());
                })
                .toList();
    }

    private static Stream<Labelled> labelled(Section parent, RuleKind<?> kind, Pattern form) {
        return blocks(parent, kind.block())
                .flatMap(labels -> labels.entries().stream())
                .flatMap(entry -> {
                    if (!isBlock(entry.value()))
                        throw new HclException(
                                entry.keyRange(),
                                "A %s block needs a name, as in %1$s \"*\" { ... }.".formatted(kind.block()));
                    if (!form.matcher(entry.key()).matches()) {
                        String advice = kind.equals(RuleKind.PATH)
                                ? "it must not be empty or begin with a slash"
                                : "it must match ^" + form + "$";
                        throw new HclException(
                                entry.keyRange(),
                                "Invalid %s name \"%s\": %s.".formatted(kind.block(), entry.key(), advice));
                    }
                    return entry.value().sections().stream().map(body -> new Labelled(entry.key(), body));
                });
    }

    private static boolean isBlock(ConfigValue value) {
        return value instanceof Section
                || (value instanceof ConfigValue.Items list
                        && list.items().stream().allMatch(Section.class::isInstance));
    }

    private static Policy.@Nullable Rule single(Section root, RuleKind<?> kind) {
        Section body = atMostOne(root, kind.block());
        if (body == null) return null;
        Policy.Rule rule = rule(body, kind);
        if (rule.policy().isEmpty() && kind.listable().isEmpty())
            throw new HclException(
                    body.range(),
                    "A %s block needs a policy: one of %s."
                            .formatted(kind.block(), String.join(", ", kind.policyNames())));
        return rule;
    }

    /** Other keys are passed over, as in Nomad, whose stored policies must keep working here. */
    private static Policy.Rule rule(Section body, RuleKind<?> kind) {
        String policy = "";
        for (ConfigValue value : body.all("policy")) {
            policy = value.as(Value::asString);
            if (!policy.isEmpty())
                requireOneOf(kind.policyNames(), policy, value.range(), "a " + kind.block() + " policy");
        }
        List<String> capabilities = new ArrayList<>();
        for (ConfigValue value : body.all("capabilities")) {
            if (!(value instanceof ConfigValue.Items list))
                throw new HclException(value.range(), "The capabilities must be a list.");
            for (ConfigValue item : list.items()) {
                capabilities.add(item.as(Value::asString));
                requireOneOf(
                        kind.capabilityNames(),
                        capabilities.getLast(),
                        item.range(),
                        "a " + kind.block() + " capability");
            }
        }
        return new Policy.Rule(policy, kind.spellOut(policy, capabilities));
    }

    private static Stream<Section> blocks(Section parent, String name) {
        return parent.all(name).stream().flatMap(value -> value.sections().stream());
    }

    private static @Nullable Section atMostOne(Section parent, String name) {
        List<Section> found = blocks(parent, name).toList();
        if (found.size() > 1) throw new HclException(found.get(1).range(), "There may be only one " + name + " block.");
        return found.isEmpty() ? null : found.getFirst();
    }

    private static void requireOneOf(List<String> known, String word, Range range, String what) {
        if (known.contains(word)) return;
        String advice = Spelling.closest(word, known)
                .map("Did you mean \"%s\"?"::formatted)
                .orElse("It may be " + String.join(", ", known) + ".");
        throw new HclException(range, "\"%s\" is not %s. %s".formatted(word, what, advice));
    }
}
