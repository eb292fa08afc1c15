package dev.caravan.node.service;

import static dev.caravan.node.TestJobs.job;
import static dev.caravan.node.TestJobs.task;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.caravan.drivers.CommandResult;
import dev.caravan.integrations.consul.ConsulClient;
import dev.caravan.integrations.consul.ConsulConfig;
import dev.caravan.integrations.consul.Registrar;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.node.TestJobs;
import dev.caravan.node.environment.Environment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class ConsulServicesTest {
    private static final String SERVICES = """
            'Services': [{'Name': 'web', 'Checks': [
              {'Type': 'script', 'Command': 'true', 'TaskName': 't', 'Interval': 3600000000000}]}],""";

    private record Unheard() implements Checks.Listener {
        @Override
        public void changed() {}

        @Override
        public void unhealthy(String task, String reason) {}

        @Override
        public void trouble(String message) {}
    }

    @Test
    void scriptReportsWithItsServicesNewToken(@TempDir Path folder) throws Exception {
        var tokens = new LinkedBlockingQueue<String>();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, -1);
                tokens.add(String.valueOf(exchange.getRequestHeaders().getFirst("X-Consul-Token")));
            }
        });
        server.start();
        Allocation allocation = TestJobs.allocation(job("service", SERVICES, task("t", "", "")));
        var plan = new ServicePlan(allocation);
        var environment =
                new Environment(Map.of(), Map.of(), Map.of(), JsonCodec.read(NodeProfile.class, "{}"), "global");
        plan.add("", allocation.group().services(), environment, null);
        ConsulService web = plan.consulServices().getFirst();

        try (var client = new ConsulClient(
                        ConsulConfig.at("127.0.0.1:" + server.getAddress().getPort()));
                var registrar = new Registrar(client, folder.resolve("ledger.json"))) {
            var services = new ConsulServices(
                    allocation.id(),
                    client,
                    registrar,
                    (_, _, _) -> Optional.of(new CommandResult(0, "")),
                    new Unheard());
            for (String token : List.of("old", "new")) {
                services.follow(plan, _ -> Optional.of(token));
                services.observed(Map.of(web.id(), web.withToken(token)), Map.of());
                assertThat(tokens.take()).isEqualTo(token);
            }
            services.close();
        } finally {
            server.stop(0);
        }
    }
}
