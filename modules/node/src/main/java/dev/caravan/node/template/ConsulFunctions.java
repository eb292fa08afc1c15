package dev.caravan.node.template;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.integrations.http.Call;
import dev.caravan.model.codec.Document;
import dev.caravan.node.consul.TaskConsul;
import dev.caravan.node.environment.Environment;
import dev.caravan.template.value.Arguments;
import dev.caravan.template.value.TemplateException;
import dev.caravan.template.value.TemplateFunction;
import dev.caravan.template.value.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The template functions that read Consul. Tags and statuses are filtered here, so that they need no query of their own. */
final class ConsulFunctions {
    /** {@code [SUBJECT][?PARAMETERS][@DATACENTER][~NEAR][|STATUSES]} */
    private static final Pattern ADDRESS =
            Pattern.compile("([^?@~|]*)(?:\\?([^@~|]*))?(?:@([\\w.-]+))?(?:~([\\w.-]+))?(?:\\|([\\w, ]+))?");
    /** A key may hold what is punctuation elsewhere. */
    private static final Pattern KEY = Pattern.compile("/?([^?@]*)(?:\\?([^@]*))?(?:@([\\w.-]+))?()()");

    private static final Set<String> PARAMETERS = Set.of("ns", "partition", "peer", "sameness-group");
    private static final Set<String> STATUSES = Set.of("any", "passing", "warning", "critical", "maintenance");

    private record Address(
            String text,
            String subject,
            Map<String, String> parameters,
            String datacenter,
            String near,
            String statuses) {}

    private final TaskConsul consul;
    private final Environment environment;
    private final Dependencies dependencies;

    ConsulFunctions(TaskConsul consul, Environment environment, Dependencies dependencies) {
        this.consul = consul;
        this.environment = environment;
        this.dependencies = dependencies;
    }

    Map<String, TemplateFunction> all() {
        var all = new HashMap<String, TemplateFunction>();
        all.put("key", TemplateFunction.ofText(this::key));
        all.put(
                "keyExists",
                TemplateFunction.of(1, a -> !pair(a.string(0)).items().isEmpty()));
        all.put(
                "keyOrDefault",
                TemplateFunction.ofTexts((key, fallback) -> pair(key).items().stream()
                        .map(ConsulViews::value)
                        .filter(value -> !value.isEmpty())
                        .findFirst()
                        .orElse(fallback)));
        all.put("ls", TemplateFunction.of(1, a -> pairs(a.string(0), false, false)));
        all.put("safeLs", TemplateFunction.of(1, a -> pairs(a.string(0), false, true)));
        all.put("tree", TemplateFunction.of(1, a -> pairs(a.string(0), true, false)));
        all.put("safeTree", TemplateFunction.of(1, a -> pairs(a.string(0), true, true)));
        all.put("service", TemplateFunction.atLeast(1, a -> instances("service", joined(a, "|"))));
        all.put("connect", TemplateFunction.atLeast(1, a -> instances("connect", joined(a, "|"))));
        all.put(
                "services",
                a -> ConsulViews.services(
                        ask("catalog.services", "/v1/catalog/services", parse(ADDRESS, joined(a, "")))));
        all.put("node", a -> node(parse(ADDRESS, joined(a, ""))));
        all.put("nodes", a -> nodes(parse(ADDRESS, joined(a, ""))));
        all.put(
                "datacenters",
                TemplateFunction.between(0, 1, a -> datacenters(a.size() == 1 && Values.isTrue(a.get(0)))));
        all.put(
                "caRoots",
                TemplateFunction.of(
                        0,
                        _ -> ask("connect.caroots", "/v1/agent/connect/ca/roots").at("Roots").items().stream()
                                .map(ConsulViews::root)
                                .toList()));
        all.put(
                "caLeaf",
                TemplateFunction.of(
                        1,
                        a -> ConsulViews.leaf(
                                ask("connect.caleaf", "/v1/agent/connect/ca/leaf/" + segments(a.string(0))))));
        all.put(
                "peerings",
                a -> ConsulViews.plain(ask("list.peerings", "/v1/peerings", parse(ADDRESS, joined(a, "")))));
        all.put("partitions", TemplateFunction.of(0, _ -> ConsulViews.plain(ask("list.partitions", "/v1/partitions"))));
        all.put(
                "exportedServices",
                a -> ConsulViews.plain(ask(
                        "list.exportedServices",
                        "/v1/exported-services",
                        parse(ADDRESS, "?partition=" + joined(a, "")))));
        return all;
    }

    private String key(String text) {
        if (text.isEmpty()) return "";
        Address address = parse(KEY, text);
        Document found = find("kv.block", Call.get("/v1/kv/" + segments(address.subject)), address);
        if (found == null) return "";
        if (found.items().isEmpty()) dependencies.lack("kv.block(" + text + ")");
        return found.items().stream().map(ConsulViews::value).findFirst().orElse("");
    }

    private Document pair(String text) {
        Address address = parse(KEY, text);
        return address.subject.isEmpty()
                ? new Document(null)
                : ask("kv.get", "/v1/kv/" + segments(address.subject), address);
    }

    /** The safe forms hold the template back while there are none. */
    private List<Object> pairs(String text, boolean deep, boolean safe) {
        if (text.isEmpty()) return List.of();
        Address address = parse(KEY, text);
        Document found =
                find("kv.list", Call.get("/v1/kv/" + segments(address.subject)).query("recurse", true), address);
        if (found == null) return List.of();
        var pairs = new ArrayList<Object>();
        for (Document pair : found.items()) {
            String path = pair.at("Key").text();
            String key = path.substring(Math.min(path.length(), address.subject.length()))
                    .replaceFirst("^/+", "");
            if (!key.isEmpty() && !key.endsWith("/") && (deep || !key.contains("/")))
                pairs.add(ConsulViews.pair(pair, key));
        }
        if (safe && pairs.isEmpty()) dependencies.lack("kv.list(" + text + ")");
        return pairs;
    }

    private List<Object> instances(String kind, String text) {
        if (text.isEmpty()) return List.of();
        Address address = parse(ADDRESS, text);
        int dot = address.subject.lastIndexOf('.');
        String tag = address.subject.substring(0, Math.max(0, dot));
        String name = address.subject.substring(dot + 1);
        if (!name.matches("[\\w-]+")) throw invalid(text);
        List<String> statuses = Stream.of((address.statuses.isEmpty() ? "passing" : address.statuses).split(",", -1))
                .map(String::strip)
                .filter(status -> !status.isEmpty())
                .toList();
        if (!STATUSES.containsAll(statuses)) throw new TemplateException("invalid filter in \"" + text + "\"");
        Stream<Document> entries = ask("health." + kind, "/v1/health/" + kind + "/" + name, address).items().stream()
                .filter(entry -> tag.isEmpty()
                        || entry.at("Service", "Tags").texts().stream().anyMatch(tag::equalsIgnoreCase))
                .filter(entry -> statuses.contains("any") || statuses.contains(ConsulViews.status(entry)));
        if (address.near.isEmpty())
            entries = entries.sorted(Comparator.comparing(
                            (Document entry) -> entry.at("Node", "Node").text())
                    .thenComparing(entry -> entry.at("Service", "ID").text()));
        return entries.map(ConsulViews::instance).toList();
    }

    private Object node(Address address) {
        String name = address.subject.isEmpty() ? environment.lookUp("attr.unique.consul.name") : address.subject;
        if (name == null)
            name = ask("agent.self", "/v1/agent/self").at("Config", "NodeName").text();
        return ConsulViews.nodeWithServices(
                name.isEmpty()
                        ? new Document(null)
                        : ask("catalog.node", "/v1/catalog/node/" + segments(name), address));
    }

    private List<Object> nodes(Address address) {
        Stream<Document> nodes = ask("catalog.nodes", "/v1/catalog/nodes", address).items().stream();
        if (address.near.isEmpty())
            nodes = nodes.sorted(Comparator.comparing(node -> node.at("Node").text()));
        return nodes.map(ConsulViews::node).toList();
    }

    private List<String> datacenters(boolean onlyReachable) {
        return ask("catalog.datacenters", "/v1/catalog/datacenters").texts().stream()
                .filter(name -> !onlyReachable || hasLeader(name))
                .sorted()
                .toList();
    }

    private boolean hasLeader(String datacenter) {
        Document leader = dependencies.askIfPossible(
                consul.question("status.leader", Call.get("/v1/status/leader").query("dc", datacenter), ""));
        return leader != null && !leader.text().isEmpty();
    }

    private Document ask(String what, String path) {
        return ask(what, path, parse(ADDRESS, ""));
    }

    /** Empty while there is no answer, in which case the rendering does not count. */
    private Document ask(String what, String path, Address address) {
        return requireNonNullElse(find(what, Call.get(path), address), new Document(null));
    }

    private @Nullable Document find(String what, Call bare, Address address) {
        Call call = bare.query("dc", address.datacenter).query("near", address.near);
        for (Map.Entry<String, String> parameter : address.parameters.entrySet()) {
            if (!parameter.getKey().equals("ns")) call = call.query(parameter.getKey(), parameter.getValue());
        }
        String description = address.text.isEmpty() ? what : what + "(" + address.text + ")";
        return dependencies.ask(consul.question(description, call, address.parameters.getOrDefault("ns", "")));
    }

    private static Address parse(Pattern form, String text) {
        Matcher parts = form.matcher(text);
        if (!parts.matches()) throw invalid(text);
        IntFunction<String> part = group -> requireNonNullElse(parts.group(group), "");
        var parameters = new TreeMap<String, String>();
        for (String pair : part.apply(2).split("&", -1)) {
            if (pair.isEmpty()) continue;
            String[] sides = pair.split("=", 2);
            if (sides.length < 2 || !PARAMETERS.contains(sides[0])) throw invalid(text);
            parameters.put(sides[0], sides[1]);
        }
        return new Address(text, part.apply(1), parameters, part.apply(3), part.apply(4), part.apply(5));
    }

    /** A name must not lead to another part of Consul's API, where the agent's token would count. */
    private static String segments(String name) {
        if (name.matches("(?s)(.*/)?\\.\\.?(/.*)?")) throw invalid(name);
        return name;
    }

    private static String joined(Arguments arguments, String separator) {
        return IntStream.range(0, arguments.size()).mapToObj(arguments::string).collect(Collectors.joining(separator));
    }

    private static TemplateException invalid(String text) {
        return new TemplateException("invalid format: \"" + text + "\"");
    }
}
