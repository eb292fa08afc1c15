package dev.caravan.integrations.cni;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.codec.Document;
import dev.caravan.model.codec.JsonCodec;
import org.junit.jupiter.api.Test;

class CniResultTest {
    @Test
    void addressInsideTheNamespaceComesFirstAndTheLoopbackIsLeftOut() {
        CniResult result = parse("""
                {"interfaces": [{"name": "br0"}, {"name": "lo", "sandbox": "/n"}, {"name": "net1", "sandbox": "/n"}],
                 "ips": [{"address": "10.0.0.1/24", "interface": 0}, {"address": "127.0.0.1/8", "interface": 1},
                         {"address": "fd00::2/64", "interface": 2}],
                 "dns": {"nameservers": ["10.0.0.1"]}}""");

        assertThat(result.addresses())
                .containsExactly(new CniResult.Address("net1", "fd00::2"), new CniResult.Address("br0", "10.0.0.1"));
        assertThat(result.dns().orElseThrow().servers()).containsExactly("10.0.0.1");
    }

    @Test
    void resultOfAnOldPluginIsUnderstood() {
        assertThat(parse("{\"ip4\": {\"ip\": \"10.0.0.2/24\"}}").addresses())
                .containsExactly(new CniResult.Address("eth0", "10.0.0.2"));
    }

    private static CniResult parse(String json) {
        return new CniResult(new Document(JsonCodec.read(Object.class, json)).members());
    }
}
