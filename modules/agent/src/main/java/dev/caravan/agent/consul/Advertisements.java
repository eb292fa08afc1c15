package dev.caravan.agent.consul;

import dev.caravan.agent.config.AgentConfig;
import dev.caravan.agent.config.ConsulSection;
import dev.caravan.agent.config.Listener;
import dev.caravan.integrations.consul.Caller;
import dev.caravan.integrations.consul.Registration;
import dev.caravan.model.Id;
import dev.caravan.model.codec.Fields;
import dev.caravan.text.HostPort;
import dev.caravan.tls.TlsConfig;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The services under which an agent appears in Consul: one for each port of each of its roles. */
record Advertisements(AgentConfig config) {
    /** The key in a service's meta. Regions may share a Consul, and a search must not mix them up. */
    static final String REGION = "caravan-region";

    List<Registration> all() {
        var all = new ArrayList<Registration>();
        ConsulSection consul = config.consul();
        if (config.server() != null) {
            all.add(of("server", consul.server(), "http", config.http()));
            all.add(of("server", consul.server(), "rpc", config.rpc()));
            all.add(of("server", consul.server(), "serf", config.serf()));
        }
        if (config.client() != null) all.add(of("client", consul.client(), "http", config.http()));
        return all;
    }

    private Registration of(String role, ConsulSection.Listing listing, String tag, Listener listener) {
        HostPort address = listener.advertised();
        String id = (role.equals("server") ? Registration.OF_SERVER : Registration.OF_CLIENT)
                + Id.hashOf(listing.service() + " " + tag + " " + address)
                        .toString()
                        .replace("-", "");
        Fields body = new Fields()
                .put("ID", id)
                .put("Name", listing.service())
                .put("Address", address.host())
                .put("Port", address.port())
                .put(
                        "Tags",
                        Stream.concat(Stream.of(tag), config.consul().tags().stream())
                                .toList())
                .put("Meta", new TreeMap<>(Map.of("external-source", "nomad", REGION, config.region())));
        Fields check = check(role, tag, checked(listener))
                .put("Name", listing.checkNames().get(tag))
                .put("Interval", "10s")
                .put("Timeout", "5s")
                .put("FailuresBeforeWarning", listing.failuresBeforeWarning())
                .put("FailuresBeforeCritical", listing.failuresBeforeCritical());
        String checkId = Registration.checkId(id, check.toMap());
        body.put("Checks", List.of(check.put("CheckID", checkId).toMap()));
        return new Registration(id, Caller.AGENT, body.toMap(), Set.of(checkId));
    }

    /** Consul has no certificate to show an API that asks for one, so then it only connects. */
    private Fields check(String role, String tag, HostPort target) {
        TlsConfig tls = config.security().tls();
        boolean secure = config.security().servesHttps();
        if (!tag.equals("http") || (secure && tls != null && tls.policy().verifyHttpsClient()))
            return new Fields().put("TCP", target.toString());
        return new Fields()
                .put("HTTP", (secure ? "https://" : "http://") + target + "/v1/agent/health?type=" + role)
                .put("TLSSkipVerify", secure);
    }

    private HostPort checked(Listener listener) {
        if (config.consul().checksAdvertised()) return listener.advertised();
        HostPort bind = listener.bind();
        return bind.host().equals("0.0.0.0") || bind.host().equals("::")
                ? new HostPort("127.0.0.1", bind.port())
                : bind;
    }
}
