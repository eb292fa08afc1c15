package dev.caravan.node.consul;

import dev.caravan.integrations.consul.ConsulClient;
import dev.caravan.integrations.consul.ConsulFacts;
import dev.caravan.integrations.consul.Registrar;
import dev.caravan.model.codec.CodecException;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.node.config.NodeConfig;
import dev.caravan.node.files.StateFiles;
import dev.caravan.node.fingerprint.Profile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a node's allocations share of Consul. Safe for any thread. */
public final class NodeConsul implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(NodeConsul.class);
    private static final Duration INTERVAL = Duration.ofSeconds(15);
    private static final Duration INTERVAL_UNTIL_FOUND = Duration.ofSeconds(5);

    /** What every node's metadata has unless the operator says otherwise. */
    public static final Map<String, String> DEFAULT_META = Map.of(
            "connect.sidecar_image", "docker.io/envoyproxy/envoy:v${NOMAD_envoy_version}",
            "connect.gateway_image", "docker.io/envoyproxy/envoy:v${NOMAD_envoy_version}",
            "connect.log_level", "info",
            "connect.proxy_concurrency", "1",
            "connect.transparent_proxy.default_uid", "101",
            "connect.transparent_proxy.default_outbound_port", "15001");

    private final ConsulClient client;
    private final Registrar registrar;
    private final ConsulQueries queries;
    private final Profile profile;
    private final Path factsFile;
    private final Thread fingerprinter =
            Thread.ofVirtual().name("consul-fingerprint").unstarted(this::keepLooking);
    private volatile ConsulFacts facts = ConsulFacts.NONE;
    private boolean complained;

    /** Takes the first fingerprint at once: a node that registered without it would lose its system jobs. */
    public NodeConsul(NodeConfig config, Profile profile) {
        this.profile = profile;
        client = new ConsulClient(config.consul());
        registrar = new Registrar(client, config.stateFolder().resolve("consul-services.json"));
        queries = new ConsulQueries(client);
        factsFile = config.stateFolder().resolve("consul-facts.json");
        if (!config.consul().enabled() || !config.allows("fingerprint", "consul")) return;
        try {
            if (!look() && registrar.hadWorkloads()) recall();
            fingerprinter.start();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    public ConsulClient client() {
        return client;
    }

    public Registrar registrar() {
        return registrar;
    }

    public ConsulQueries queries() {
        return queries;
    }

    /** The last that were heard. They outlast Consul's absence, so that it moves no allocation. */
    ConsulFacts facts() {
        return facts;
    }

    @Override
    public void close() {
        fingerprinter.interrupt();
        registrar.close();
        client.close();
    }

    private void keepLooking() {
        try {
            while (true) {
                Thread.sleep(facts.attributes().isEmpty() && client.isExpected() ? INTERVAL_UNTIL_FOUND : INTERVAL);
                look();
            }
        } catch (InterruptedException _) {
            // The agent is stopping.
        }
    }

    private boolean look() throws InterruptedException {
        try {
            ConsulFacts found = client.facts();
            complained = false;
            if (found.equals(facts)) return true;
            LOG.info("found Consul {} at {}", found.attributes().get("consul.version"), client.config());
            publish(found);
            StateFiles.write(factsFile, found, false);
            return true;
        } catch (IOException e) {
            if (!complained && client.isExpected()) LOG.warn("cannot fingerprint Consul: {}", e.getMessage());
            complained = client.isExpected();
            return false;
        }
    }

    private void recall() {
        try {
            publish(JsonCodec.read(ConsulFacts.class, Files.readAllBytes(factsFile)));
        } catch (IOException | CodecException e) {
            LOG.debug("no earlier fingerprint of Consul: {}", e.getMessage());
        }
    }

    private void publish(ConsulFacts found) {
        facts = found;
        profile.offerAttributes("consul.", found.attributes());
    }
}
