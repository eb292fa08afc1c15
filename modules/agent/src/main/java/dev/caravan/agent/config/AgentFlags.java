package dev.caravan.agent.config;

import static java.util.Objects.requireNonNull;

import dev.caravan.hcl.source.Spelling;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The command line of {@code agent}. Most flags stand for a key of the configuration, and win over every file. */
public final class AgentFlags {
    /** @param key the setting that it stands for; empty for the few that are handled here */
    private record Flag(String name, String value, String key, String help) {}

    private static final List<Flag> FLAGS = List.of(
            new Flag("config", "path", "", "A file, or a folder of .hcl and .json files. Repeat it to merge several."),
            new Flag("dev", "", "", "Be a server and a client on loopback, and keep nothing afterwards."),
            new Flag("job", "file", "", "Run this job once the agent is ready. May be repeated."),
            new Flag("server", "", "server.enabled", "Be a server."),
            new Flag("client", "", "client.enabled", "Be a client, which runs tasks."),
            new Flag("node", "name", "name", "This agent's name. The default is the host's."),
            new Flag("region", "name", "region", "The region. The default is global."),
            new Flag("dc", "name", "datacenter", "The datacenter. The default is dc1."),
            new Flag("bind", "address", "bind_addr", "The address to listen on."),
            new Flag("data-dir", "path", "data_dir", "Where to keep state. Required without -dev."),
            new Flag("log-level", "level", "log_level", "TRACE, DEBUG, INFO, WARN, ERROR or OFF."),
            new Flag("log-json", "", "log_json", "Log JSON objects."),
            new Flag("bootstrap-expect", "count", "server.bootstrap_expect", "How many servers form the cluster."),
            new Flag("servers", "addresses", "client.servers", "A client's servers, with commas between them."),
            new Flag("state-dir", "path", "client.state_dir", "Where a client keeps its state."),
            new Flag("alloc-dir", "path", "client.alloc_dir", "Where a client keeps allocations."),
            new Flag("node-class", "name", "client.node_class", "The node's class."),
            new Flag("node-pool", "name", "client.node_pool", "The node's pool."),
            new Flag("meta", "key=value", "client.meta", "An entry of the node's metadata. May be repeated."),
            new Flag("network-interface", "name", "client.network_interface", "The interface that tasks get ports on."),
            new Flag("preferred-address-family", "family", "client.preferred_address_family", "ipv4 or ipv6."),
            new Flag("network-speed", "mbits", "client.network_speed", "The link's speed, in place of the one found."),
            new Flag("retry-join", "address", "", "A server to keep trying to join. May be repeated."),
            new Flag(
                    "dev-connect",
                    "",
                    "",
                    "As -dev, but on every address and the default interface, as Connect needs."),
            new Flag("dev-consul", "", "", "As -dev, with default identities for Consul."),
            new Flag("dev-vault", "", "", "As -dev, with the Vault at localhost:8200 and a default identity for it."),
            new Flag("eventlog", "", "", ""),
            new Flag("eventlog-level", "level", "", ""),
            new Flag("plugin-dir", "path", "plugin_dir", ""),
            new Flag(
                    "log-include-location", "", "log_include_location", "Name the source file and line in each entry."),
            new Flag("encrypt", "key", "server.encrypt", "The gossip key, in base64."),
            new Flag(
                    "join",
                    "address",
                    "server.server_join.start_join",
                    "A server to join at once, or else fail. May be repeated."),
            new Flag(
                    "retry-max",
                    "count",
                    "server.server_join.retry_max",
                    "How often to try -retry-join; 0 for no limit."),
            new Flag(
                    "retry-interval",
                    "duration",
                    "server.server_join.retry_interval",
                    "The longest pause between those tries."),
            new Flag(
                    "rejoin",
                    "",
                    "server.rejoin_after_leave",
                    "After leaving, look for the same cluster at the next start."),
            new Flag("raft-protocol", "version", "server.raft_protocol", "It must be 3."),
            new Flag("host-volumes-dir", "path", "client.host_volumes_dir", "Where dynamic host volumes are made."),
            new Flag("host-volume-plugin-dir", "path", "client.host_volume_plugin_dir", "Where their plugins are."),
            new Flag(
                    "client-intro-token",
                    "token",
                    "client.intro_token",
                    "Lets a new client join: see node intro create."),
            new Flag("acl-enabled", "", "acl.enabled", "Require a token of every request."),
            new Flag(
                    "acl-replication-token",
                    "token",
                    "acl.replication_token",
                    "The management token to read the authoritative region with."));

    /** Each key of these blocks has a flag, such as -consul-ca-file. */
    private static final List<String> FLAGGED_BLOCKS = List.of("consul", "vault");

    private record Given(Flag flag, String value) {}

    private final List<Given> given = new ArrayList<>();

    private AgentFlags() {}

    /** The options' part of the command's help. */
    public static String usage() {
        var text = new StringBuilder();
        var idle = new StringBuilder();
        for (Flag flag : all(Schema.load())) {
            String spelled = "-" + flag.name + (flag.value.isEmpty() ? "" : "=<" + flag.value + ">");
            if (flag.help.isEmpty()) idle.append("  ").append(spelled).append('\n');
            else
                text.append("  ")
                        .append(spelled)
                        .append("\n    ")
                        .append(flag.help)
                        .append("\n\n");
        }
        return text + "Nomad's other flags are accepted, and warn that they do nothing:\n\n" + idle;
    }

    static AgentFlags parse(List<String> arguments, Schema schema) throws ConfigException {
        var flags = new AgentFlags();
        List<Flag> known = all(schema);
        for (Iterator<String> rest = arguments.iterator(); rest.hasNext(); ) {
            String argument = rest.next();
            if (!argument.startsWith("-"))
                throw refusal("The agent takes no arguments, but got \"" + argument + "\". Did you mean -config="
                        + argument + "?");
            String[] parts = argument.replaceFirst("^--?", "").split("=", 2);
            Flag flag = known.stream()
                    .filter(each -> each.name.equals(parts[0]))
                    .findFirst()
                    .orElseThrow(() -> refusal("flag provided but not defined: -" + parts[0] + "."
                            + Spelling.didYouMean(
                                    parts[0], known.stream().map(Flag::name).toList())));
            if (parts.length == 1 && !flag.value.isEmpty() && !rest.hasNext())
                throw refusal("flag needs an argument: -" + flag.name);
            String value = parts.length == 2 ? parts[1] : flag.value.isEmpty() ? "true" : rest.next();
            flags.given.add(new Given(flag, flag.value.isEmpty() ? truth(flag, value) : value));
        }
        return flags;
    }

    List<String> values(String name) {
        return given.stream()
                .filter(each -> each.flag.name.equals(name))
                .map(Given::value)
                .toList();
    }

    boolean isDev() {
        return Stream.of("dev", "dev-connect", "dev-consul", "dev-vault")
                .anyMatch(name -> values(name).contains("true"));
    }

    /** The flags that stand for no setting and do nothing. */
    Stream<String> idle() {
        return given.stream()
                .map(Given::flag)
                .filter(flag -> flag.key.isEmpty() && flag.help.isEmpty())
                .map(flag -> "-" + flag.name);
    }

    void applyTo(Settings settings, Schema schema, List<String> mistakes) {
        for (Given each : given) {
            String origin = "flag -" + each.flag.name;
            try {
                if (!each.flag.key.isEmpty())
                    apply(List.of(each.flag.key.split("\\.", -1)), each.value, settings, schema, origin);
            } catch (ValueException | IllegalArgumentException e) {
                mistakes.add(origin + ": \"" + each.value + "\" is not valid: "
                        + (e instanceof ValueException v ? v.reason() : e.getMessage()));
            }
        }
        if (!values("retry-join").isEmpty()) {
            String role = settings.block("server").flag("enabled", false) ? "server" : "client";
            settings.block(role).block("server_join").put("retry_join", values("retry-join"), "flag -retry-join");
        }
    }

    private static void apply(List<String> path, String value, Settings settings, Schema schema, String origin) {
        Settings block = settings;
        for (String name : path.subList(0, path.size() - 1)) block = block.block(name);
        ValueKind kind = schema.kindOf(path);
        switch (kind) {
            case LIST ->
                block.put(
                        path.getLast(),
                        Arrays.stream(value.split(",", -1)).map(String::strip).toList(),
                        origin);
            case MAP -> {
                String[] pair = value.split("=", 2);
                if (pair.length != 2) throw new IllegalArgumentException("it must have the form key=value");
                block.putEntry(path.getLast(), pair[0], pair[1], origin);
            }
            default -> block.put(path.getLast(), kind.convert(Value.of(value)), origin);
        }
    }

    private static List<Flag> all(Schema schema) {
        var all = new ArrayList<>(FLAGS);
        for (String name : FLAGGED_BLOCKS) {
            Schema block = requireNonNull(schema.block(name));
            for (String key : block.names()) {
                if (block.key(key) == null || block.key(key) == ValueKind.ANY) continue;
                String value = block.key(key) == ValueKind.FLAG ? "" : "value";
                all.add(new Flag(
                        name + "-" + key.replace('_', '-'), value, name + "." + key, helpFor(name + "." + key)));
            }
        }
        return all;
    }

    private static String helpFor(String setting) {
        boolean idle = setting.matches("vault\\.(token|task_token_ttl)|.*allow_unauthenticated");
        return idle ? "" : "Sets " + setting + ".";
    }

    private static String truth(Flag flag, String value) throws ConfigException {
        return switch (value.toLowerCase(Locale.ROOT)) {
            case "1", "t", "true" -> "true";
            case "0", "f", "false" -> "false";
            default -> throw refusal("invalid boolean value \"" + value + "\" for -" + flag.name);
        };
    }

    private static ConfigException refusal(String message) {
        return new ConfigException(List.of(message));
    }
}
