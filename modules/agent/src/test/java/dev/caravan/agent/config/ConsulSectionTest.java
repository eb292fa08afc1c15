package dev.caravan.agent.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.hcl.source.Source;
import dev.caravan.integrations.consul.ConsulConfig;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ConsulSectionTest {
    private final List<String> mistakes = new ArrayList<>();

    private ConsulConfig read(String hcl, Map<String, String> variables) {
        var root = new Settings(mistakes);
        new ConfigFiles(Schema.load(), root, mistakes).load(Source.of("a.hcl", hcl));
        return ConsulSection.read(root, variables).config();
    }

    @Test
    void defaultAddressIsTriedQuietlyUnlessConsulIsOff() {
        ConsulConfig usual = read("", Map.of());

        assertThat(usual.remote()).hasToString("http://127.0.0.1:8500");
        assertThat(List.of(usual.enabled(), usual.named())).containsExactly(true, false);
        assertThat(read("", Map.of("CARAVAN_CONSUL_ENABLED", "false")).enabled())
                .isFalse();
        assertThat(read("consul { enabled = false }", Map.of()).enabled()).isFalse();
    }

    @Test
    void configurationBeatsTheEnvironment() {
        Map<String, String> variables =
                Map.of("CONSUL_HTTP_ADDR", "c:1", "CONSUL_HTTP_SSL", "true", "CONSUL_HTTP_TOKEN", "outer");

        assertThat(read("", variables).remote()).hasToString("https://c:1");
        ConsulConfig own = read("consul { address = \"unix:///c.sock\"  token = \"inner\" }", variables);
        assertThat(own.remote()).hasToString("unix:///c.sock");
        assertThat(own.token()).isEqualTo("inner");
        assertThat(mistakes).isEmpty();
    }

    @Test
    void badAddressIsNamedWithItsPlace() {
        read("consul { address = \"ftp://c\" }", Map.of());

        assertThat(mistakes).singleElement().asString().contains("a.hcl:1", "consul.address is not valid");
    }
}
