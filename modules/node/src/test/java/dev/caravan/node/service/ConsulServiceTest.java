package dev.caravan.node.service;

import static dev.caravan.node.TestJobs.job;
import static dev.caravan.node.TestJobs.task;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.codec.Document;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.node.TestJobs;
import dev.caravan.node.environment.Environment;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ConsulServiceTest {
    private static Document registration(String service) {
        Allocation allocation =
                TestJobs.allocation(job("service", "'Services': [" + service + "],", task("t", "", "")), 25_000);
        var plan = new ServicePlan(allocation);
        var environment = new Environment(
                Map.of("X", "filled"), Map.of(), Map.of(), JsonCodec.read(NodeProfile.class, "{}"), "global");
        plan.add("", allocation.group().services(), environment, null);
        return new Document(
                JsonCodec.convert(Object.class, plan.consulServices().getFirst().body()));
    }

    @Test
    void checksReachTheServiceAndSendNoFieldThatIsUnset() {
        Document web = registration("""
                {'Name': 'web', 'PortLabel': 'http', 'TaggedAddresses': {'wan': '192.0.2.1:80'}, 'Checks': [
                  {'Type': 'http', 'Protocol': 'https', 'Path': '${X}', 'TLSSkipVerify': true},
                  {'Type': 'grpc', 'GRPCService': 'orders'}]}""");

        List<Document> checks = web.at("Checks").items();
        assertThat(checks.get(0).at("HTTP").text()).isEqualTo("https://127.0.0.1:25000/filled");
        assertThat(checks.get(0).names())
                .containsExactly("CheckID", "HTTP", "Interval", "Name", "TLSSkipVerify", "Timeout");
        assertThat(checks.get(1).at("GRPC").text()).isEqualTo("127.0.0.1:25000/orders");
        assertThat(web.at("TaggedAddresses", "wan", "Port").number()).isEqualTo(80);
    }

    @Test
    void sidecarHasItsPortUpstreamsAndExposedPaths() {
        Document sidecar = registration("""
                {'Name': 'web', 'PortLabel': '8080', 'Connect': {'SidecarService': {'Port': 'http', 'Proxy': {
                  'Upstreams': [{'DestinationName': '${X}', 'LocalBindPort': 5432}], 'Config': {'note': '${X}'},
                  'Expose': {'Paths': [{'Path': '/m', 'LocalPathPort': 9, 'ListenerPort': 'http'}]}}}}}""").at("Connect", "SidecarService");

        assertThat(sidecar.at("Port").number()).isEqualTo(25_000);
        assertThat(sidecar.at("Checks").items().getLast().at("TCP").text()).isEqualTo("127.0.0.1:25000");
        Document proxy = sidecar.at("Proxy");
        assertThat(proxy.at("LocalServicePort").number()).isEqualTo(8080);
        assertThat(proxy.at("Config", "note").text()).isEqualTo("filled");
        assertThat(proxy.at("Upstreams")
                        .items()
                        .getFirst()
                        .at("DestinationName")
                        .text())
                .isEqualTo("filled");
        assertThat(proxy.at("Expose", "Paths")
                        .items()
                        .getFirst()
                        .at("ListenerPort")
                        .number())
                .isEqualTo(25_000);
    }
}
