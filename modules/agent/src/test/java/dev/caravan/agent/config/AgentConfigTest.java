package dev.caravan.agent.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.model.codec.JsonCodec;
import dev.caravan.node.config.NodeConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AgentConfigTest {
    private static final String SERVER = "data_dir = \"/var/lib/caravan\"\nserver { enabled = true }\n";

    @TempDir
    Path folder;

    @Test
    void laterFilesWinAndFlagsWinOverThem() throws Exception {
        write(
                "conf/10.hcl",
                SERVER + "name = \"base\"\nclient {\n enabled = true\n servers = [\"a\"]\n meta { x = 1, y = 1 } }");
        write(
                "conf/20.json",
                "\uFEFF{\"datacenter\": \"json\", \"client\": [{\"servers\": [\"[::1]:9\"], \"meta\": {\"y\": \"2\"}}]}");
        write("conf/README.md", "Not configuration {");
        Path last = write("last.conf", "name = \"last\"\r\ndatacenter = \"\"\r\n\"client\" = { meta { z = \"3\" } }");

        AgentConfig config = load("-config", folder + "/conf", "--node=flag", "-meta", "z=a=b", "-config=" + last);

        assertThat(List.of(config.name(), config.datacenter())).containsExactly("flag", "json");
        assertThat(config.client().servers()).containsExactly("a:4647", "[::1]:9");
        assertThat(config.client().node().meta())
                .containsAllEntriesOf(Map.of("x", "1", "y", "2", "z", "a=b"))
                .containsEntry("connect.log_level", "info");
        assertThat(config.client().node().allocFolder()).hasToString("/var/lib/caravan/alloc");
        assertThat(config.warnings()).isEmpty();
    }

    @Test
    void aServerThatWouldPlaceNothingAsLeaderSaysSo() throws Exception {
        assertThat(load("-config=" + write("a.hcl", SERVER + "server { num_schedulers = 0 }"))
                        .warnings())
                .singleElement()
                .asString()
                .startsWith("server.num_schedulers keeps service, batch, system, sysbatch jobs from being placed");
        assertThat(load("-config="
                                + write("b.hcl", SERVER + "server { enabled_schedulers = [\"service\", \"batch\"] }"))
                        .warnings())
                .singleElement()
                .asString()
                .startsWith("server.enabled_schedulers keeps system, sysbatch jobs");
    }

    @Test
    void flagsThatTheHelpSaysDoNothingAreThoseThatWarn() throws Exception {
        String idle = AgentFlags.usage().split("do nothing:", -1)[1].replaceAll("<\\w+>", "1s");
        for (String flag : idle.strip().split("\\s+", -1))
            assertThat(load("-dev", flag).warnings()).as(flag).anyMatch(warning -> warning.contains("no effect"));
    }

    @Test
    void allowAndDenyListsHoldUnderBothTheirNames() throws Exception {
        Path file = write(
                "a.hcl",
                "client { options { \"fingerprint.whitelist\" = \"consul, cpu\", \"driver.denylist\" = \"java\" } }");
        NodeConfig node = load("-dev", "-config=" + file).client().node();

        assertThat(Stream.of("consul", "vault").filter(name -> node.allows("fingerprint", name)))
                .containsExactly("consul");
        assertThat(Stream.of("exec", "java").filter(name -> node.allows("driver", name)))
                .containsExactly("exec");
    }

    @Test
    void devModeNeedsNothingElseAndLeavesNothingBehind() throws Exception {
        AgentConfig config = load("-dev", "-job", "a.hcl", "-job=b.hcl");

        assertThat(config.http().advertised()).hasToString("127.0.0.1:4646");
        assertThat(config.jobFiles()).containsExactly(Path.of("a.hcl"), Path.of("b.hcl"));
        assertThat(JsonCodec.writeString(config.describe())).contains("\"DevMode\":true", "\"HTTP\":4646");
        try (var _ = DataFolder.create(config)) {
            assertThat(config.server().folder()).isDirectory();
        }
        assertThat(config.dataFolder()).doesNotExist();
    }

    @Test
    void settingsThatDoNothingAreNamedWithAReasonButTheirValuesAreNot() throws Exception {
        Path file = write("a.hcl", SERVER + """
                telemetry { circonus_api_token = "hush" }
                server { server_join { retry_join = ["provider=aws secret_access_key=hush"] } }
                client { cni_path = "/x" }
                keyring "awskms" { kms_key_id = "hush" }
                """);
        assertThat(load("-config=" + file, "-eventlog").warnings())
                .hasSize(4)
                .contains(
                        "telemetry.circonus_api_token has no effect: Caravan has no Circonus sink",
                        "-eventlog has no effect: it is for Windows")
                .anyMatch(warning -> warning.startsWith("keyring.awskms has no effect: "))
                .anyMatch(warning ->
                        warning.startsWith("server.server_join.retry_join has an entry that is passed over: "))
                .noneMatch(warning -> warning.contains("hush"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            server { bootstrap_expekt = 1 }                | a.hcl:3:10        | Did you mean "bootstrap_expect"?
            server { heartbeat_grace = "soon" }            | a.hcl:3           | soon
            server {                                       | a.hcl:3           | closing brace
            data_dir = "here"                              | data_dir          | absolute
            ports { http = 70000 }                         | ports.http        | 65535
            log_level = "loud"                             | log_level         | DEBUG
            acl { token_min_expiration_ttl = "48h" }       | acl.token_min_expiration_ttl | token_max_expiration_ttl
            tls { rpc = true }                             | tls.ca_file       | must be set
            tls { http = true  tls_min_version = "ssl3" }  | tls.tls_min_version | tls12
            tls { http = true  tls_cipher_suites = "RC4" } | tls.tls_cipher_suites | unsafe
            server { oidc_issuer = "example.com" }         | server.oidc_issuer | URL
            bind_addr = "{{ GetWeather }}"                 | bind_addr         | GetWeather
            client { enabled = true, bridge_network_subnet = "fd00::/64" } | client.bridge_network_subnet | IPv4
            client { enabled = true, artifact { http_max_size = "huge" } } | client.artifact.http_max_size | not a size
            client { enabled = true, host_volume "v" { read_only = true } } | client.host_volume.v.path | must be set
            client { enabled = true, node_pool = "all" }   | client.node_pool  | not allowed
            client { enabled = true, host_network "x" { cidr = "10/8" } } | client.host_network.x.cidr | 10/8
            """)
    void mistakeIsNamedWithItsPlace(String text, String place, String cause) throws IOException {
        List<String> paths = List.of(write("a.hcl", SERVER + text).toString());

        assertThatThrownBy(() -> AgentConfig.validate(paths)).hasMessageContainingAll(place, cause);
    }

    @Test
    void badCommandLinesSayWhatIsWrong() {
        assertThatThrownBy(() -> load()).hasMessageContaining("server, client or dev");
        assertThatThrownBy(() -> load("-server")).hasMessageContaining("data_dir");
        assertThatThrownBy(() -> load("-dev", "-confg=x")).hasMessageContaining("\"config\"?");
        assertThatThrownBy(() -> load("-dev", "-config")).hasMessageContaining("needs an argument");
        assertThatThrownBy(() -> load("-dev", "-config=missing.hcl")).hasMessageContaining("missing.hcl");
        assertThatThrownBy(() -> load("-dev", "-bootstrap-expect=many")).hasMessageContaining("-bootstrap-expect");
    }

    @Test
    void addressesMayBeTemplates() throws ConfigException {
        String loopback = "{{ GetAllInterfaces | include `network` `127.0.0.0/8` | attr `address` }}";

        assertThat(load("-dev", "-bind", loopback).rpc().advertised()).hasToString("127.0.0.1:4647");
    }

    private static AgentConfig load(String... arguments) throws ConfigException {
        return AgentConfig.fromArguments(List.of(arguments), "1.2.3");
    }

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }
}
