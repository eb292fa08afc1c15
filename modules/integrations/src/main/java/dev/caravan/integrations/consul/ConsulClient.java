package dev.caravan.integrations.consul;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.integrations.http.Call;
import dev.caravan.integrations.http.RemoteClient;
import dev.caravan.integrations.http.Response;
import java.io.IOException;
import java.util.Base64;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The HTTP API of this machine's Consul agent. No HTTP client is loaded before something listens there. Safe for any thread. */
public final class ConsulClient implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ConsulClient.class);
    private static final int UNAUTHORIZED = 401;
    private static final int FORBIDDEN = 403;

    private final ConsulConfig config;
    private final RemoteClient client;
    private final Set<String> passedOver = ConcurrentHashMap.newKeySet();
    private volatile boolean found;
    private volatile boolean lacksNamespaces;

    public ConsulClient(ConsulConfig config) {
        this.config = config;
        client = new RemoteClient("Consul", config.remote());
    }

    public ConsulConfig config() {
        return config;
    }

    /** Whether its absence is worth a warning: most machines have no Consul at the default address. */
    public boolean isExpected() {
        return config.named() || found;
    }

    /** Asks Consul about itself. From then on, one that has no namespaces is sent none. */
    public ConsulFacts facts() throws IOException, InterruptedException {
        Response self = sendWith(Call.get("/v1/agent/self").within(config.timeout()), config.token());
        ConsulFacts facts =
                ConsulFacts.of(self.successful().json(), config.remote().isSecure());
        lacksNamespaces = !facts.hasNamespaces();
        return facts;
    }

    /** The namespace to send for the one that a job names. Only Consul Enterprise takes any, even "default". */
    public String namespaceFor(String ofJob) {
        String chosen = ofJob.isEmpty() || ofJob.equals("default") ? config.namespace() : ofJob;
        if (chosen.isEmpty() || chosen.equals("default")) return "";
        if (!lacksNamespaces) return chosen;
        if (passedOver.add(chosen))
            LOG.warn("the Consul namespace \"{}\" is passed over, since this Consul has none", chosen);
        return "";
    }

    /** A call that must succeed within the configured timeout. */
    public Response call(Call call, Caller caller) throws IOException, InterruptedException {
        return send(call.within(config.timeout()), caller).successful();
    }

    /** Returns the reply whatever its status. */
    public Response send(Call call, Caller caller) throws IOException, InterruptedException {
        return sendWith(
                call.query("ns", namespaceFor(caller.namespace())),
                caller.token().isEmpty() ? config.token() : caller.token());
    }

    /** Trades a workload's identity for a token. It is empty if Consul has no ACLs. */
    public String logIn(String method, String jwt, String namespace, Map<String, String> meta)
            throws IOException, InterruptedException {
        Call call = Call.post("/v1/acl/login")
                .query("ns", namespaceFor(namespace))
                .json(Map.of("AuthMethod", method, "BearerToken", jwt, "Meta", meta))
                .within(config.timeout());
        Response reply = sendWith(call, "");
        if (reply.status() == UNAUTHORIZED && reply.text().contains("ACL support disabled")) return "";
        String token = reply.successful().json().at("SecretID").text();
        if (token.isEmpty()) throw new IOException("Consul's reply holds no token");
        return token;
    }

    /** False too while Consul cannot say. */
    public boolean hasForgotten(Caller caller) throws InterruptedException {
        try {
            return send(Call.get("/v1/acl/token/self").within(config.timeout()), caller)
                            .status()
                    == FORBIDDEN;
        } catch (IOException _) {
            return false;
        }
    }

    public void logOut(String token) throws IOException, InterruptedException {
        sendWith(Call.post("/v1/acl/logout").within(config.timeout()), token).successful();
    }

    @Override
    public void close() {
        client.close();
    }

    private Response sendWith(Call call, String token) throws IOException, InterruptedException {
        if (!config.enabled()) throw new IOException("this agent's configuration turns Consul off");
        if (!found && !config.remote().isListening())
            throw new IOException("cannot reach Consul at " + config.remote() + ": Connection refused");
        found = true;
        String basic = config.basicAuth().isEmpty()
                ? ""
                : "Basic "
                        + Base64.getEncoder().encodeToString(config.basicAuth().getBytes(UTF_8));
        return client.send(call.header("X-Consul-Token", token).header("Authorization", basic));
    }
}
