package dev.caravan.drivers.docker;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.caravan.drivers.HostCommand;
import dev.caravan.drivers.TestTask;
import dev.caravan.drivers.docker.engine.Endpoint;
import dev.caravan.drivers.docker.engine.Engine;
import dev.caravan.drivers.docker.engine.Exchange;
import dev.caravan.drivers.docker.engine.Request;
import dev.caravan.linux.Sandbox;
import dev.caravan.model.codec.JsonCodec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A Docker engine of the test's own, with no network, and an image of BusyBox. It needs root. */
final class TestEngine implements AutoCloseable {
    static final String IMAGE = "test/busybox:1";

    private final Path folder;
    private final Engine engine;
    private final Process daemon;

    private TestEngine(Path folder, Path dockerd) throws IOException {
        this.folder = folder;
        engine = new Engine(new Endpoint.Unix(folder.resolve("socket")));
        Map<String, Object> settings = Map.of(
                "hosts",
                List.of(engine.endpoint().toString()),
                "data-root",
                folder + "/data",
                "exec-root",
                folder + "/run",
                "pidfile",
                folder + "/pid",
                "containerd-namespace",
                "caravan-test-" + ProcessHandle.current().pid(),
                "storage-driver",
                "vfs",
                "bridge",
                "none",
                "iptables",
                false,
                "ip-forward",
                false);
        Path file = Files.write(folder.resolve("daemon.json"), JsonCodec.write(settings));
        // In namespaces of its own, it cannot disturb the network or the mounts of an engine that the machine runs.
        daemon = new ProcessBuilder("unshare", "--net", "--mount", dockerd.toString(), "--config-file", file.toString())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
    }

    static TestEngine start(Path folder) throws Exception {
        Optional<Path> dockerd = onPath("dockerd");
        Optional<Path> busybox = onPath("busybox");
        assumeTrue(
                Sandbox.obstacle().isEmpty() && dockerd.isPresent() && busybox.isPresent(),
                "needs root, dockerd and busybox");
        assumeTrue(run("ldd", busybox.get()).exitCode() != 0, "needs a static busybox");
        var started = new TestEngine(folder, dockerd.get());
        TestTask.await(() -> !started.daemon.isAlive() || started.answers());
        assumeTrue(started.daemon.isAlive(), "dockerd does not start here");
        started.importImage(busybox.get());
        return started;
    }

    Engine engine() {
        return engine;
    }

    /** Saves the test's image under another name, which the engine then lacks. */
    void saveAs(String repository, Path archive) throws IOException {
        engine.call(
                Request.post("images", IMAGE, "tag").query("repo", repository).query("tag", "1"));
        try (Exchange saved = engine.stream(Request.get("images", repository + ":1", "get"), null)) {
            Files.copy(saved.input(), archive);
        }
        engine.call(Request.delete("images", repository + ":1"));
    }

    @Override
    public void close() {
        daemon.destroy();
        daemon.onExit().join();
    }

    private boolean answers() {
        try {
            engine.call(Request.get("version"));
            return true;
        } catch (IOException _) {
            return false;
        }
    }

    private void importImage(Path busybox) throws Exception {
        Path bin = Files.createDirectories(folder.resolve("image/bin"));
        Files.copy(busybox.toRealPath(), bin.resolve("busybox"), StandardCopyOption.COPY_ATTRIBUTES);
        for (String name : run(busybox, "--list").stdout().lines().distinct().toList()) {
            if (!name.equals("busybox")) Files.createSymbolicLink(bin.resolve(name), Path.of("busybox"));
        }
        run("tar", "-C", folder.resolve("image"), "-cf", folder.resolve("image.tar"), ".");
        Request request = Request.post("images", "create")
                .query("fromSrc", "-")
                .query("repo", IMAGE)
                .query("changes", "CMD [\"/bin/sleep\", \"600\"]")
                .body(folder.resolve("image.tar"));
        try (Exchange progress = engine.stream(request, null)) {
            progress.input().readAllBytes();
        }
    }

    private static HostCommand run(Object... command) throws Exception {
        return HostCommand.run(Stream.of(command).map(Object::toString).toList(), "", Duration.ofMinutes(1));
    }

    private static Optional<Path> onPath(String program) {
        return Stream.of(System.getenv("PATH").split(":", -1))
                .map(folder -> Path.of(folder, program))
                .filter(Files::isExecutable)
                .findFirst();
    }
}
