package dev.caravan.cli.cluster;

import dev.caravan.agent.StopSignals;
import dev.caravan.agent.simulate.PretendFleet;
import dev.caravan.agent.simulate.PretendNode;
import dev.caravan.cli.command.Command;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.UsageException;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.text.HostPort;
import dev.caravan.tls.AgentTls;
import dev.caravan.tls.TlsConfig;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code simulate}. */
public final class Simulate extends Command {
    private static final int RPC_PORT = 4647;
    private static final int MAX_NODES = 1_000_000;

    private final Option<String> servers =
            options.text("servers", "host:port,...", "The servers' RPC addresses; 127.0.0.1:4647 by default.");
    private final Option<Integer> count =
            options.smallNumber("nodes", "count", "How many nodes, named sim-0 and so on; 100 by default.");
    private final Option<Integer> first =
            options.smallNumber("first", "number", "The number of the first, for a second simulator; 0 by default.");
    private final Option<Integer> cpuMhz = options.smallNumber("cpu", "mhz", "Each node's CPU; 8000 by default.");
    private final Option<Integer> memoryMb =
            options.smallNumber("memory", "mb", "Each node's memory; 16384 by default.");
    private final Option<Integer> racks =
            options.smallNumber("racks", "count", "Node i has meta.rack = \"r\" and i mod this; 1 by default.");
    private final Option<Boolean> idle = options.flag("idle", "Only register and send heartbeats.");
    private final Option<String> region = options.text("region", "name", "The servers' region; global by default.");
    private final Option<String> caCert = options.text("ca-cert", "file", "Speak TLS, and trust these authorities.");
    private final Option<String> clientCert =
            options.text("client-cert", "file", "The certificate of a client of the region.");
    private final Option<String> clientKey = options.text("client-key", "file", "The key of that certificate.");
    private final Option<String> introduction =
            options.text("client-intro-token", "jwt", "An introduction token that names no node.");

    public Simulate(Terminal terminal) {
        super(terminal, "", """
                Joins pretend nodes to real servers, to see how the servers bear a fleet. Each has its own connection,
                and reports what it is given as running and healthy. Nothing is run. Use it on a test cluster only: real
                jobs would be placed on these nodes.

                All connect from one address, so more than 100 need servers with
                limits { rpc_max_conns_per_client = 0 }.""");
    }

    @Override
    protected int execute(List<String> arguments) {
        List<NodeProfile> nodes = nodes();
        var fleet = new PretendFleet(region.orElse("global"), addresses(), tls(), introduction.get());
        CompletableFuture<Integer> status = StopSignals.await();
        var _ = fleet.refusal().thenAccept(reason -> {
            terminal.error("==> " + reason);
            status.complete(1);
        });
        Thread.startVirtualThread(() -> {
            fleet.join(nodes, idle.get());
            terminal.println("==> " + nodes.size() + " pretend nodes have joined");
        });
        return status.join();
    }

    private List<NodeProfile> nodes() {
        if (Stream.of(count, cpuMhz, memoryMb, racks).anyMatch(option -> option.orElse(1) == 0))
            throw new UsageException("-nodes, -cpu, -memory and -racks must be at least 1");
        if (count.get() > MAX_NODES || first.get() > MAX_NODES)
            throw new UsageException("-nodes and -first must be at most " + MAX_NODES);
        return IntStream.range(first.get(), first.get() + count.orElse(100))
                .mapToObj(number ->
                        PretendNode.profile(number, racks.orElse(1), cpuMhz.orElse(8000), memoryMb.orElse(16_384)))
                .toList();
    }

    private List<String> addresses() {
        try {
            return Stream.of(servers.orElse("127.0.0.1").split(",", -1))
                    .map(address -> HostPort.parse(address.strip(), RPC_PORT).toString())
                    .toList();
        } catch (IllegalArgumentException e) {
            throw new UsageException("Invalid value for -servers: " + e.getMessage());
        }
    }

    private @Nullable AgentTls tls() {
        List<String> files = List.of(caCert.get(), clientCert.get(), clientKey.get());
        if (files.stream().allMatch(String::isEmpty)) return null;
        if (files.contains("")) throw new UsageException("-ca-cert, -client-cert and -client-key go together");
        try {
            return AgentTls.load(new TlsConfig(
                    new TlsConfig.Policy(false, true, false, true, false),
                    Path.of(caCert.get()),
                    Path.of(clientCert.get()),
                    Path.of(clientKey.get()),
                    TlsConfig.DEFAULT_CIPHER_SUITES,
                    false,
                    false));
        } catch (IOException e) {
            throw CommandException.cannot("set up TLS", e);
        }
    }
}
