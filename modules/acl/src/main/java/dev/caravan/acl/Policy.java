package dev.caravan.acl;

import dev.caravan.hcl.source.Source;
import dev.caravan.model.codec.NullWhenEmpty;
import dev.caravan.model.codec.OmitEmpty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rules of a policy as they were written, with each shorthand spelt out. The API shows it as "RulesJSON". */
@NullWhenEmpty
public record Policy(
        List<NamespaceRule> namespaces,
        List<NamedRule> nodePools,
        List<NamedRule> hostVolumes,
        @Nullable Rule agent,
        @Nullable Rule node,
        @Nullable Rule operator,
        @Nullable Rule quota,
        @Nullable Rule plugin,
        @Nullable Rule sentinel) {
    static final String DENY = "deny";

    public record Rule(String policy, @OmitEmpty List<String> capabilities) {}

    public record NamedRule(String name, String policy, List<String> capabilities) {}

    public record NamespaceRule(
            String name,
            String policy,
            List<String> capabilities,
            @Nullable Variables variables) {}

    public record Variables(List<PathRule> paths) {}

    public record PathRule(String pathSpec, List<String> capabilities) {}

    /** @throws HclException with the place of the first mistake */
    public static Policy parse(String name, String text) {
        return PolicyParser.parse(Source.of(name, text));
    }
}
