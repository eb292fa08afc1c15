package dev.caravan.e2e.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.identity.NodeCredentials;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.model.session.NodeMessage;
import dev.caravan.model.session.ServerMessage;
import dev.caravan.state.State;
import dev.caravan.state.StateFormat;
import dev.caravan.state.backup.Backup;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The inputs that fuzzing starts from, most of them those of other tests. */
final class Corpus {
    private static final String POLICY = """
            namespace "a*b*" {
              policy       = "write"
              capabilities = ["read-job", "deny"]
              variables { path "nomad/*" { capabilities = ["read", "list"] } }
            }
            host_volume "d*" { policy = "read" }
            node_pool "*" { capabilities = ["write"] }
            node { policy = "read" }
            """;

    private final Path root;

    Corpus(Path root) {
        this.root = root;
    }

    List<byte[]> of(Target target) throws IOException {
        return switch (target) {
            case HCL ->
                Stream.concat(of(Target.JOB).stream(), of(Target.POLICY).stream())
                        .toList();
            case EXPRESSION -> cases(resource("hcl", "dev/caravan/hcl/eval/expressions.txt"));
            case JOB ->
                List.of(
                        Files.readAllBytes(root.resolve("examples/hello.nomad.hcl")),
                        Files.readAllBytes(root.resolve("examples/canary-proxy/app.nomad.hcl")),
                        Files.readAllBytes(root.resolve("examples/canary-proxy/proxy.nomad.hcl")),
                        "{\"Job\":%s}"
                                .formatted(
                                        Files.readString(resource("model", "dev/caravan/model/job/every-field.json")))
                                .getBytes(UTF_8));
            case TEMPLATE -> cases(resource("template", "dev/caravan/template/renderings.txt"));
            case FILTER ->
                bytes(Stream.of(
                        "ID == \"w\\x65b\" and not (Priority != 50 or Stop == true) and ID matches `^w.{1,3}`",
                        "east in Datacenters and Meta[\"k\"] is not empty and \"/Meta/a~1c\" is nil",
                        "all Groups as i, g { any g.Ports as p { p == 80 } and Meta not contains x }"));
            case POLICY -> bytes(Stream.of(POLICY, "{\"namespace\": {\"default\": {\"policy\": \"read\"}}}"));
            case RPC -> messages();
            case SNAPSHOT -> List.of(snapshot(), Backup.write(state(), 1, Instant.EPOCH));
        };
    }

    private List<byte[]> messages() throws IOException {
        List<Allocation> allocations = state().allocations().all().limit(2).toList();
        Allocation first = allocations.getFirst();
        NodeProfile node = state().nodes().at(first.nodeId()).profile();
        List<byte[]> messages = Messages.blanks();
        messages.add(Messages.encode(ServerMessage.class, new ServerMessage.Assignments(true, allocations, List.of())));
        messages.add(
                Messages.encode(NodeMessage.class, new NodeMessage.Reports(1, Map.of(first.id(), first.report()))));
        messages.add(Messages.encode(
                NodeMessage.class, new NodeMessage.Register(node, new NodeCredentials("s", ""), false)));
        return messages;
    }

    private byte[] snapshot() throws IOException {
        return Files.readAllBytes(resource("server", "stored-format/v1.snapshot"));
    }

    private State state() throws IOException {
        return StateFormat.readSnapshot(new ByteArrayInputStream(snapshot()));
    }

    private Path resource(String module, String name) {
        return root.resolve("modules", module, "src/test/resources", name);
    }

    private static List<byte[]> cases(Path file) throws IOException {
        return bytes(Files.readAllLines(file).stream()
                .filter(line -> line.contains(" ⇒ ") && !line.contains("bcrypt"))
                .map(line -> line.substring(0, line.indexOf(" ⇒ ")).replace('⏎', '\n')));
    }

    private static List<byte[]> bytes(Stream<String> texts) {
        return texts.map(text -> text.getBytes(UTF_8)).toList();
    }
}
