package dev.caravan.node.artifact;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.caravan.model.job.Artifact;
import dev.caravan.model.schema.Defaults;
import dev.caravan.model.schema.Stage;
import dev.caravan.node.TestJobs;
import dev.caravan.node.config.NodeConfig;
import dev.caravan.node.environment.Environment;
import dev.caravan.node.files.AllocFolder;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class ArtifactsTest {
    private static final String MD5_OF_TEXT = "1cb251ec0d568de6a929b520c4aed8d1";

    private final List<HttpExchange> requests = new CopyOnWriteArrayList<>();
    private final Map<String, String> pages = new ConcurrentHashMap<>();
    private HttpServer server;
    private String url;
    private Path www;
    private AllocFolder folder;
    private NodeConfig.Downloading limits;

    @BeforeEach
    void serve(@TempDir Path scratch) throws IOException {
        www = Files.createDirectory(scratch.resolve("www"));
        Files.writeString(www.resolve("a.txt"), "text");
        folder = new AllocFolder(scratch.toRealPath().resolve("one"));
        folder.create(
                TestJobs.job("batch", "", TestJobs.task("t", "true", ""))
                        .taskGroups()
                        .getFirst(),
                false);
        limits = NodeConfig.defaults(scratch).downloading();
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::answer);
        server.createContext("/stalled", exchange -> exchange.sendResponseHeaders(200, 10));
        server.start();
        url = "http://127.0.0.1:" + server.getAddress().getPort();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void serverGetsTheLoginAndItsQueryUnchangedButNotOurOptions() throws Exception {
        Files.writeString(www.resolve("grüße 1.txt"), "text");

        fetch(url.replace("//", "//me:pass%2F+@") + "/grüße 1.txt?sig=a%2Fb+c&checksum=" + MD5_OF_TEXT
                + "&filename=b.txt");

        assertThat(local("b.txt")).hasContent("text");
        assertThat(requests.getFirst().getRequestURI().getRawQuery()).isEqualTo("sig=a%2Fb+c");
        assertThat(requests.getFirst().getRequestHeaders().getFirst("Authorization"))
                .isEqualTo("Basic " + Base64.getEncoder().encodeToString("me:pass/+".getBytes(UTF_8)));
    }

    @Test
    void failureLeavesNothingBehindAndShowsNoCredentials() {
        assertThatThrownBy(() ->
                        fetch(url.replace("//", "//me:hush@") + "/a.txt?token=hush&checksum=md5:" + "0".repeat(32)))
                .hasMessageContainingAll("/a.txt", "Checksums did not match", MD5_OF_TEXT)
                .hasMessageNotContaining("hush");
        assertThat(local("")).isEmptyDirectory();
        assertThat(folder.root().resolveSibling(".staging")).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"%s  ./a.txt", "MD5 (a.txt) = %s", "%s"})
    void checksumMayComeFromAFile(String line) throws Exception {
        Files.writeString(www.resolve("SUMS"), "0".repeat(32) + " *other-a.txt\r\n" + line.replace("%s", MD5_OF_TEXT));

        fetch(url + "/a.txt?checksum=file:" + url + "/SUMS");

        assertThat(local("a.txt")).hasContent("text");
    }

    @ParameterizedTest
    @CsvSource({"tgz,gz", "tar.bz2,bzip2", "tar.xz,xz", "tar.zst,zstd"})
    void folderOfAnArchiveJoinsWhatIsThereWithoutItsSetuidBits(String ending, String compressor) throws Exception {
        tar("app.tar", "./", "./app-1/bin/tool", "./app-1/current -> bin/tool", "./README");
        try (OutputStream out = new CompressorStreamFactory()
                .createCompressorOutputStream(compressor, Files.newOutputStream(www.resolve("app." + ending)))) {
            Files.copy(www.resolve("app.tar"), out);
        }
        Files.writeString(Files.createDirectory(local("bin")).resolve("mine"), "kept");

        fetch(url + "/app." + ending + "//app-*");

        assertThat(local("").toFile().list()).containsExactlyInAnyOrder("bin", "current");
        assertThat(local("bin/mine")).hasContent("kept");
        assertThat(local("current")).isSymbolicLink().hasContent("text");
        assertThat((Integer) Files.getAttribute(local("bin/tool"), "unix:mode") & 07777)
                .isEqualTo(0755);
    }

    @Test
    void nothingIsWrittenOrLinkedOutsideTheAllocation() throws Exception {
        tar("through.tar", "out -> " + www, "out/planted");
        tar("links.tar", "here -> .", "absolute -> " + www, "up -> ../content/here", "winding -> here/../x");
        tar("plain.tar", "door/planted");

        assertThatThrownBy(() -> fetch(url + "/through.tar")).hasMessageContaining("behind a symbolic link");
        fetch(url + "/links.tar");
        assertThat(local("").toFile().list()).containsExactly("here");
        Files.createSymbolicLink(local("door"), www);
        assertThatThrownBy(() -> fetch(url + "/plain.tar")).hasMessageContaining("escapes");
        assertThat(www.resolve("planted")).doesNotExist();
    }

    @Test
    void eachLimitNamesItself() throws Exception {
        tar("three.tar", "a", "b", "c");
        Duration none = Duration.ZERO;

        limits = new NodeConfig.Downloading(none, none, none, 3, 0, 0, List.of());
        assertThatThrownBy(() -> fetch(url + "/a.txt")).hasMessageContaining("http_max_size");
        limits = new NodeConfig.Downloading(none, none, none, 0, 11, 0, List.of());
        assertThatThrownBy(() -> fetch(url + "/three.tar")).hasMessageContaining("decompression_size_limit");
        limits = new NodeConfig.Downloading(none, none, none, 0, 0, 2, List.of());
        assertThatThrownBy(() -> fetch(url + "/three.tar")).hasMessageContaining("decompression_file_count_limit");
        limits = new NodeConfig.Downloading(Duration.ofMillis(500), none, none, 0, 0, 0, List.of());
        assertThatThrownBy(() -> fetch(url + "/stalled")).hasMessageContaining("longer than");
    }

    @Test
    void objectOrFolderComesFromS3PageByPage() throws Exception {
        Files.createDirectories(www.resolve("bucket/site/css"));
        Files.writeString(www.resolve("bucket/site/a b"), "one");
        Files.writeString(www.resolve("bucket/site/css/c"), "two");
        pages.put(
                "list-type=2&prefix=site/",
                "<R><Contents><Key>site/a b</Key></Contents><NextContinuationToken>n</NextContinuationToken></R>");
        pages.put("continuation-token=n&list-type=2&prefix=site/", "<R><Key>site/css/</Key><Key>site/css/c</Key></R>");

        fetch("s3::" + url + "/bucket/site/css/c");
        fetch("s3::" + url + "/bucket/site?aws_access_key_id=id&aws_access_key_secret=hush&region=moon-1");

        assertThat(local("c")).hasContent("two");
        assertThat(local("a b")).hasContent("one");
        assertThat(local("css/c")).hasContent("two");
        assertThat(requests.getFirst().getRequestHeaders().getFirst("Authorization"))
                .isNull();
        assertThat(requests.getLast().getRequestHeaders().getFirst("Authorization"))
                .contains("Credential=id/", "/moon-1/s3/");
    }

    @Test
    void repositoryIsClonedAtARefButNeverFromTheNodesOwnDisk() throws Exception {
        String history = """
                export GIT_AUTHOR_NAME=a GIT_AUTHOR_EMAIL=a@localhost GIT_COMMITTER_NAME=a GIT_COMMITTER_EMAIL=a@localhost
                git init -q r && cd r && mkdir sub && echo one > sub/f && git add . && git commit -qm 1 && git tag v1 &&
                echo two > sub/f && git commit -qam 2 && git update-server-info""";
        var process = new ProcessBuilder("sh", "-c", history).directory(www.toFile());
        process.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
        assumeTrue(process.start().waitFor() == 0, "needs git");

        fetch("git::" + url + "/r/.git//sub?ref=v1");

        assertThat(local("f")).hasContent("one");
        assertThatThrownBy(() -> fetch("git::file://" + www + "/r")).hasMessageContaining("not \"file\"");
        assertThatThrownBy(() -> fetch("git::" + url + "/r/.git?ref=--orphan")).hasMessageContaining("dash");
    }

    private void fetch(String source) throws ArtifactException, InterruptedException {
        var environment = new Environment(Map.of(), Map.of(), Map.of(), null, "global");
        new Artifacts(limits, folder, "t", "", environment)
                .fetch(Defaults.fill(
                        Defaults.empty(Artifact.class).withGetterSource(source).withRelativeDest("local/"),
                        Stage.CANONICAL));
    }

    private Path local(String path) {
        return folder.local("t").resolve(path);
    }

    /** An entry is a setuid file, a folder, or {@code LINK -> TARGET}. */
    private void tar(String name, String... entries) throws IOException {
        try (var tar = new TarArchiveOutputStream(Files.newOutputStream(www.resolve(name)))) {
            tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
            for (String text : entries) {
                String[] parts = text.split(" -> ", 2);
                var entry = parts.length == 2
                        ? new TarArchiveEntry(parts[0], TarConstants.LF_SYMLINK)
                        : new TarArchiveEntry(text);
                if (parts.length == 2) entry.setLinkName(parts[1]);
                byte[] content = (parts.length == 2 || entry.isDirectory() ? "" : "text").getBytes(UTF_8);
                entry.setSize(content.length);
                entry.setMode(04755);
                tar.putArchiveEntry(entry);
                tar.write(content);
                tar.closeArchiveEntry();
            }
        }
    }

    private void answer(HttpExchange exchange) throws IOException {
        requests.add(exchange);
        try (exchange) {
            Path file = www.resolve(exchange.getRequestURI().getPath().substring(1));
            String page = pages.get(String.valueOf(exchange.getRequestURI().getQuery()));
            boolean found = page != null || Files.isRegularFile(file);
            exchange.sendResponseHeaders(found ? 200 : 404, 0);
            if (found) exchange.getResponseBody().write(page == null ? Files.readAllBytes(file) : page.getBytes(UTF_8));
        }
    }
}
