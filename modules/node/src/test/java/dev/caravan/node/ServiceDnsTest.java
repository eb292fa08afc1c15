package dev.caravan.node;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.Id;
import dev.caravan.model.service.CheckStatus;
import dev.caravan.model.service.ServiceRegistration;
import dev.caravan.model.session.Answer;
import dev.caravan.model.session.Query;
import dev.caravan.text.HostPort;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.xbill.DNS.DClass;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;
import org.xbill.DNS.SimpleResolver;
import org.xbill.DNS.Type;

@Timeout(120)
class ServiceDnsTest {
    private static final Query WEB = new Query.ServiceInstances("default", "web");
    private static final String NAME = "Web.default.SERVICE.nomad.";

    @TempDir
    Path folder;

    private TestNode rig;
    private SimpleResolver resolver;

    @BeforeEach
    void start() throws Exception {
        var address = new HostPort("127.0.0.1", freePort());
        rig = new TestNode(folder, config -> config.withServiceDns(address));
        resolver = new SimpleResolver(address.socketAddress());
        resolver.setTimeout(Duration.ofSeconds(60));
    }

    /** Below the range from which the system hands ports out, so that nothing else takes it meanwhile. */
    private static int freePort() {
        for (int port = 18_653; ; port++) {
            try (var _ = new ServerSocket(port);
                    var _ = new DatagramSocket(port)) {
                return port;
            } catch (IOException _) {
                // The next one, then.
            }
        }
    }

    @AfterEach
    void stop() throws IOException {
        rig.close();
    }

    private static ServiceRegistration instance(String address, @Nullable CheckStatus status) {
        Id id = Id.hashOf(address);
        return new ServiceRegistration(
                address, "web", "default", id, "dc1", "web", id, List.of(), address, 80, status, 1, 1);
    }

    /** A slow machine may not have the server's answer in time. */
    private Message ask(String name, int type) throws IOException {
        while (true) {
            Message response =
                    resolver.send(Message.newQuery(Record.newRecord(Name.fromString(name), type, DClass.IN)));
            if (response.getRcode() != Rcode.SERVFAIL) return response;
        }
    }

    private static List<String> data(Message response, int section) {
        return response.getSection(section).stream()
                .filter(record -> record.getType() != Type.OPT)
                .map(Record::rdataToString)
                .toList();
    }

    @Test
    void answersWithPassingInstancesOnlyAndFollowsThem() throws Exception {
        rig.server.answer(
                WEB,
                new Answer.Instances(List.of(
                        instance("10.0.0.1", CheckStatus.PASSING),
                        instance("fd00::2", null),
                        instance("10.0.0.3", CheckStatus.FAILING),
                        instance("10.0.0.4", CheckStatus.UNKNOWN))));

        assertThat(data(ask(NAME, Type.A), Section.ANSWER)).containsExactly("10.0.0.1");
        assertThat(data(ask(NAME, Type.AAAA), Section.ANSWER)).containsExactly("fd00:0:0:0:0:0:0:2");
        Message endpoints = ask(NAME, Type.SRV);
        assertThat(data(endpoints, Section.ANSWER)).hasSize(2).contains("1 1 80 0a000001.addr.nomad.");
        assertThat(data(endpoints, Section.ADDITIONAL)).hasSize(2).contains("10.0.0.1");
        assertThat(ask("web.other.service.nomad.", Type.A).getRcode()).isEqualTo(Rcode.NXDOMAIN);
        assertThat(ask("example.com.", Type.A).getRcode()).isEqualTo(Rcode.REFUSED);

        rig.server.answer(WEB, new Answer.Instances(List.of(instance("10.0.0.1", CheckStatus.FAILING))));
        TestNode.until(() -> ask(NAME, Type.A).getRcode() == Rcode.NXDOMAIN);
    }

    @Test
    void whatADatagramCannotHoldIsTruncatedAndComesWholeOverTcp() throws Exception {
        rig.server.answer(
                WEB,
                new Answer.Instances(IntStream.range(0, 200)
                        .mapToObj(n -> instance("10.0.0." + n, null))
                        .toList()));

        resolver.setIgnoreTruncation(true);
        assertThat(ask(NAME, Type.A).getHeader().getFlag(Flags.TC)).isTrue();
        resolver.setTCP(true);
        assertThat(data(ask(NAME, Type.A), Section.ANSWER)).hasSize(200);
    }
}
