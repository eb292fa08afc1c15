package dev.caravan.agent.consul;

import static java.util.Objects.requireNonNull;

import dev.caravan.agent.config.AgentConfig;
import dev.caravan.agent.config.ConsulSection;
import dev.caravan.agent.config.ServerSection;
import dev.caravan.integrations.consul.ConsulClient;
import dev.caravan.integrations.consul.GatewayEntries;
import dev.caravan.integrations.consul.Registrar;
import dev.caravan.model.job.Job;
import dev.caravan.node.LocalNode;
import dev.caravan.server.Server;
import dev.caravan.state.Refusal;
import dev.caravan.text.HostPort;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An agent's own dealings with Consul: it advertises itself, looks for servers, and writes its jobs' gateways. */
public final class ConsulPresence implements AutoCloseable {
    private static final String OWNER = "agent";

    private final ConsulClient consul;
    private final Registrar registrar;
    private final boolean borrowed;
    private final List<Thread> searches = new ArrayList<>();

    /** It shares the node's connections, if there is a node, which must not have been connected yet. */
    public ConsulPresence(AgentConfig config, @Nullable Server server, @Nullable LocalNode node) {
        ConsulSection section = config.consul();
        borrowed = node != null;
        consul = node != null ? node.consul().client() : new ConsulClient(section.config());
        registrar = node != null
                ? node.consul().registrar()
                : new Registrar(consul, requireNonNull(config.server()).folder().resolve("consul-services.json"));
        if (server != null) server.beforeRegistering(this::writeGateways);
        if (!section.config().enabled()) return;
        if (section.advertises()) registrar.want(OWNER, new Advertisements(config).all(), new Registrar.Listener() {});
        if (!borrowed) registrar.start(false);
        var search = new ServerSearch(consul, section.server().service(), config.region());
        ServerSection own = config.server();
        // A server that founds a cluster by itself has no one to wait for.
        if (server != null
                && own != null
                && section.server().joins()
                && own.cluster().cluster().expect() != 1)
            searches.add(search.start("serf", () -> server.logStatus().leader().isEmpty(), found -> {
                found.remove(config.serf().advertised());
                if (!found.isEmpty()) server.cluster().gossip().join(found);
            }));
        if (server == null && node != null && section.client().joins())
            searches.add(search.start(
                    "rpc",
                    () -> !node.session().isConnected(),
                    found -> node.servers()
                            .discover(found.stream().map(HostPort::toString).toList())));
    }

    private void writeGateways(Job job) {
        try {
            GatewayEntries.write(job, consul);
        } catch (IOException e) {
            throw Refusal.invalid(String.valueOf(e.getMessage()));
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw Refusal.invalid("the agent is stopping");
        }
    }

    @Override
    public void close() {
        searches.forEach(Thread::interrupt);
        registrar.want(OWNER, List.of(), new Registrar.Listener() {});
        if (borrowed) return;
        registrar.close();
        consul.close();
    }
}
