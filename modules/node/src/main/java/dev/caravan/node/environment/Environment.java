package dev.caravan.node.environment;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.job.ParameterizedJob;
import dev.caravan.model.job.Task;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.node.files.AllocFolder;
import dev.caravan.node.identity.TaskSocket;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What {@code ${...}} can refer to in one group or task.
 *
 * @param variables those that the task gets, apart from the inherited ones
 * @param inherited the agent's own variables, less the operator's deny list
 * @param secrets keyed {@code secret.NAME.ITEM}
 */
public record Environment(
        Map<String, String> variables,
        Map<String, String> inherited,
        Map<String, String> secrets,
        NodeProfile node,
        String region) {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\{([a-zA-Z0-9_.-]+)}");
    private static final Pattern CONFIG_SYNTAX = Pattern.compile("\\$\\$\\{|%%\\{|\\$\\{\\s*([^}]*?)\\s*}");
    private static final Pattern INDEX = Pattern.compile("\\[\"([^\"]*)\"]");

    /** The environment of a group's services. */
    public static Environment ofGroup(Allocation allocation, AllocFolder folder, NodeProfile node, String region) {
        var nomad = new NomadVariables(allocation, region, node.datacenter(), folder);
        var meta = new TreeMap<>(allocation.job().meta());
        meta.putAll(allocation.group().meta());
        var environment = new Environment(nomad.toMap(), Map.of(), Map.of(), node, region);
        meta.forEach((key, value) -> nomad.putMeta(environment.fill(key), environment.fill(value)));
        return environment;
    }

    /**
     * A task's environment. Where names clash, its templates beat its env block, which beats {@code NOMAD_*}.
     *
     * @param isolated whether the task has a root of its own, and so other paths to its folders
     * @param base brings the identities' variables, the inherited ones, the secrets and the node
     */
    public static Environment ofTask(
            Allocation allocation,
            Task task,
            AllocFolder folder,
            boolean isolated,
            Environment base,
            Map<String, String> fromTemplates) {
        var nomad = new NomadVariables(allocation, base.region, base.node.datacenter(), folder);
        nomad.describe(task, allocation.resources(), folder);
        if (isolated) nomad.useIsolatedFolders();
        Map<String, String> variables = nomad.toMap();
        variables.put("NOMAD_UNIX_ADDR", "unix://" + variables.get("NOMAD_SECRETS_DIR") + "/" + TaskSocket.FILE);
        variables.putAll(base.variables);
        Environment environment = base.with(variables);
        var meta = new TreeMap<>(allocation.job().metaOf(allocation.group(), task));
        ParameterizedJob parameters = allocation.job().parameterizedJob();
        if (parameters != null) parameters.metaOptional().forEach(key -> meta.putIfAbsent(key, ""));
        meta.forEach((key, value) -> nomad.putMeta(environment.fill(key), environment.fill(value)));

        variables.putAll(fromTemplates);
        // Entries with no references go first, so that the others can use them.
        var entries = new ArrayList<>(task.env().entrySet());
        entries.sort(Comparator.comparing(entry -> entry.getValue().contains("${")));
        for (Map.Entry<String, String> entry : entries) {
            String name = environment.fill(entry.getKey());
            if (!fromTemplates.containsKey(name)) variables.put(name, environment.fill(entry.getValue()));
        }
        return environment;
    }

    /** The value of a variable, a secret's item, or a reference such as {@code attr.kernel.name}. */
    public @Nullable String lookUp(String name) {
        String value = variables.get(
                name.startsWith("NOMAD_") && !variables.containsKey(name) ? NomadVariables.fit(name) : name);
        if (value == null) value = name.equals("node.region") ? region : node.resolve(name);
        if (value == null) value = secrets.get(name);
        return value == null ? inherited.get(name) : value;
    }

    /** Fills in the references that are known, and leaves the others as they are. */
    public String fill(String text) {
        if (!text.contains("${")) return text;
        return REFERENCE
                .matcher(text)
                .replaceAll(
                        match -> Matcher.quoteReplacement(requireNonNullElse(lookUp(match.group(1)), match.group())));
    }

    public List<String> fill(List<String> texts) {
        return texts.stream().map(this::fill).toList();
    }

    /**
     * Fills in a driver's config, where a doubled dollar sign escapes a reference.
     *
     * @throws IllegalArgumentException naming a reference that is not known
     */
    public Map<String, Object> fillConfig(Map<?, ?> config) {
        return fillTree(config, this::fillStrictly);
    }

    /** As {@link #fill(String)}, for every name and text in a free-form block. */
    public Map<String, Object> fillTree(Map<?, ?> tree) {
        return fillTree(tree, this::fill);
    }

    /** Keeps secrets out of logs. */
    @Override
    public String toString() {
        return "Environment" + variables.keySet();
    }

    private Environment with(Map<String, String> otherVariables) {
        return new Environment(otherVariables, inherited, secrets, node, region);
    }

    private static Map<String, Object> fillTree(Map<?, ?> tree, UnaryOperator<String> fill) {
        var filled = new LinkedHashMap<String, Object>();
        tree.forEach((key, value) -> {
            if (value != null) filled.put(fill.apply(String.valueOf(key)), fillValue(value, fill));
        });
        return filled;
    }

    private static Object fillValue(Object value, UnaryOperator<String> fill) {
        return switch (value) {
            case String text -> fill.apply(text);
            case Map<?, ?> map -> fillTree(map, fill);
            case List<?> list ->
                list.stream()
                        .filter(Objects::nonNull)
                        .map(item -> fillValue(item, fill))
                        .toList();
            default -> value;
        };
    }

    private String fillStrictly(String text) {
        if (!text.contains("{")) return text;
        return CONFIG_SYNTAX
                .matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(
                        match.group(1) == null ? match.group().substring(1) : require(match.group(1))));
    }

    private String require(String reference) {
        String dotted = INDEX.matcher(reference).replaceAll(".$1");
        String value = lookUp(dotted.startsWith("env.") ? dotted.substring("env.".length()) : dotted);
        // The node's Envoy images leave their version to the task.
        if (value != null) return dotted.startsWith("meta.connect.") ? fill(value) : value;
        throw new IllegalArgumentException(
                "Unknown variable: there is no variable named \"" + reference + "\" for this task on this node");
    }
}
