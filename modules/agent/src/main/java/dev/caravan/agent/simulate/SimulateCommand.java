package dev.caravan.agent.simulate;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.caravan.acl.Authenticator;
import dev.caravan.agent.StopSignals;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Router;
import dev.caravan.api.http.Tunnel;
import dev.caravan.model.HostPort;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.model.session.ServerMessage;
import dev.caravan.node.session.Servers;
import dev.caravan.node.session.Session;
import dev.caravan.node.session.SessionListener;
import dev.caravan.protocol.ConnectionLimits;
import dev.caravan.protocol.MessageStream;
import dev.caravan.protocol.RpcServer;
import dev.caravan.protocol.Transport;
import dev.caravan.tls.AgentTls;
import dev.caravan.tls.TlsConfig;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The command {@code simulate}: keeps many pretend nodes joined to real servers, until it is told to stop. */
public final class SimulateCommand {
    private static final int DEFAULT_RPC_PORT = 4647;
    private static final int MAX_NODES = 1_000_000;

    /** How many may be waiting to be registered, so that a start is no storm. */
    private static final int JOINING_AT_ONCE = 200;

    private static final String USAGE = """
            Usage: caravan simulate [options]

              Joins pretend nodes to real servers, to see how the servers bear a fleet.
              Each has its own connection, and reports what it is given as running and
              healthy. Nothing is run. Use it on a test cluster only: real jobs would be
              placed on these nodes.

            Options:

              -servers=<host:port,...>  The servers' RPC addresses. Default: 127.0.0.1:4647
              -nodes=<n>                How many nodes, named sim-0 and so on. Default: 100
              -first=<n>                The number of the first, for a second simulator. Default: 0
              -cpu=<mhz>                Each node's CPU. Default: 8000
              -memory=<mb>              Each node's memory. Default: 16384
              -racks=<n>                Node i has meta.rack = "r" and i mod n. Default: 1
              -idle                     Only register and send heartbeats
              -region=<name>            The servers' region. Default: global
              -ca-cert=<file>           With -client-cert and -client-key, speak TLS. The
              -client-cert=<file>         certificate must be a client's of the region.
              -client-key=<file>
              -client-intro-token=<jwt> An introduction token that names no node

            All connect from one address, so more than 100 need servers with
            limits { rpc_max_conns_per_client = 0 }.""";

    private static final Map<String, String> DEFAULTS = Map.ofEntries(
            Map.entry("servers", "127.0.0.1:4647"),
            Map.entry("nodes", "100"),
            Map.entry("first", "0"),
            Map.entry("cpu", "8000"),
            Map.entry("memory", "16384"),
            Map.entry("racks", "1"),
            Map.entry("idle", "false"),
            Map.entry("region", "global"),
            Map.entry("ca-cert", ""),
            Map.entry("client-cert", ""),
            Map.entry("client-key", ""),
            Map.entry("client-intro-token", ""));

    private final Map<String, String> options = new HashMap<>(DEFAULTS);
    private final CompletableFuture<String> refusal = new CompletableFuture<>();

    private SimulateCommand(List<String> arguments) {

        for (Iterator<String> rest = arguments.iterator(); rest.hasNext(); ) {
            String argument = rest.next();
            String[] parts = argument.replaceFirst("^--?", "").split("=", 2);
            if (!argument.startsWith("-") || !options.containsKey(parts[0]))
                throw new IllegalArgumentException("unknown option " + argument);
            boolean isSwitch = parts[0].equals("idle");
            if (parts.length == 1 && !isSwitch && !rest.hasNext())
                throw new IllegalArgumentException(argument + " needs a value");
            options.put(parts[0], parts.length == 2 ? parts[1] : isSwitch ? "true" : rest.next());
        }
    }

    /** Returns the exit status. */
    public static int run(List<String> arguments) {
        if (arguments.stream().anyMatch(List.of("-h", "-help", "--help")::contains)) {
            System.out.println(USAGE);
            return 0;
        }
        try {
            return new SimulateCommand(arguments).simulate();
        } catch (IllegalArgumentException | IOException e) {
            System.err.println("==> " + e.getMessage() + "\nSee \"caravan simulate -h\".");
            return 1;
        }
    }

    private int simulate() throws IOException {
        Transport transport = new Transport(option("region"), tls(), ConnectionLimits.NONE);
        List<String> servers = Arrays.stream(option("servers").split(",", -1))
                .map(address ->
                        HostPort.parse(address.strip(), DEFAULT_RPC_PORT).toString())
                .toList();
        int racks = number("racks", 1, MAX_NODES);
        int cpuMhz = number("cpu", 1, Integer.MAX_VALUE);
        int memoryMb = number("memory", 1, Integer.MAX_VALUE);
        int first = number("first", 0, MAX_NODES);
        List<NodeProfile> nodes = IntStream.range(first, first + number("nodes", 1, MAX_NODES))
                .mapToObj(number -> PretendNode.profile(number, racks, cpuMhz, memoryMb))
                .toList();
        CompletableFuture<Integer> status = StopSignals.await();
        var _ = refusal.thenAccept(reason -> {
            System.err.println("==> " + reason);
            status.complete(1);
        });
        Thread.startVirtualThread(() -> join(transport, servers, nodes, Boolean.parseBoolean(option("idle"))));
        return status.join();
    }

    private @Nullable AgentTls tls() throws IOException {
        List<String> files = List.of(option("ca-cert"), option("client-cert"), option("client-key"));
        if (files.stream().allMatch(String::isEmpty)) return null;
        if (files.contains(""))
            throw new IllegalArgumentException("-ca-cert, -client-cert and -client-key go together");
        return AgentTls.load(new TlsConfig(
                new TlsConfig.Policy(false, true, false, true, false),
                Path.of(files.get(0)),
                Path.of(files.get(1)),
                Path.of(files.get(2)),
                TlsConfig.DEFAULT_CIPHER_SUITES,
                false,
                false));
    }

    private void join(Transport transport, List<String> servers, List<NodeProfile> nodes, boolean idle) {
        Semaphore joining = new Semaphore(JOINING_AT_ONCE);
        for (NodeProfile node : nodes) {
            joining.acquireUninterruptibly();
            Session session = new Session(
                    Servers.at(transport, servers),
                    node,
                    () -> PretendNode.credentials(node.name(), option("client-intro-token")),
                    idle);
            session.start(new Pretence(session, joining));
        }
        joining.acquireUninterruptibly(JOINING_AT_ONCE);
        System.out.printf("==> %d pretend nodes have joined%n", nodes.size());
    }

    private final class Pretence implements SessionListener {
        private final Session session;
        private final Semaphore joining;
        private boolean hasJoined;

        Pretence(Session session, Semaphore joining) {
            this.session = session;
            this.joining = joining;
        }

        @Override
        public void assigned(ServerMessage.Assignments assignments) {
            PretendNode.answer(assignments, session);
        }

        @Override
        public void connectionChanged(boolean connected) {
            if (connected && !hasJoined) joining.release();
            hasJoined |= connected;
        }

        @Override
        public void failed(String reason) {
            if (reason.contains(RpcServer.LIMIT_SETTING))
                refusal.complete(reason + ".\nEach pretend node has a connection, so give the servers limits { "
                        + RpcServer.LIMIT_SETTING + " = 0 }.");
            else if (reason.startsWith("Permission denied")) refusal.complete(reason);
        }

        @Override
        public void serveTunnel(MessageStream stream) throws IOException {
            Tunnel.serve(
                    stream,
                    new Router(
                            List.of(),
                            Authenticator.OPEN,
                            _ -> Reply.text(404, "a pretend node has no files, tasks or statistics")));
        }
    }

    private String option(String name) {
        return requireNonNull(options.get(name));
    }

    private int number(String name, int lowest, int highest) {
        String text = option(name);
        if (text.matches("[0-9]{1,9}") && Integer.parseInt(text) >= lowest && Integer.parseInt(text) <= highest)
            return Integer.parseInt(text);
        throw new IllegalArgumentException(
                "-%s must be a number from %d to %d, not \"%s\"".formatted(name, lowest, highest, text));
    }
}
