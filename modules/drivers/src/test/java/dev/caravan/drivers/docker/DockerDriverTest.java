package dev.caravan.drivers.docker;

import static dev.caravan.drivers.TestTask.script;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.drivers.Driver;
import dev.caravan.drivers.DriverException;
import dev.caravan.drivers.Mount;
import dev.caravan.drivers.RunningTask;
import dev.caravan.drivers.TaskExit;
import dev.caravan.drivers.TaskLaunch;
import dev.caravan.drivers.TaskNetwork;
import dev.caravan.drivers.TestTask;
import dev.caravan.drivers.docker.engine.Request;
import dev.caravan.model.codec.Document;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs containers on a real engine. */
@Timeout(120)
class DockerDriverTest {
    @TempDir
    static Path engineFolder;

    private static TestEngine docker;

    @TempDir
    Path folder;

    private TestTask test;

    @BeforeEach
    void prepare() throws Exception {
        if (docker == null) docker = TestEngine.start(engineFolder);
        test = TestTask.in(folder);
    }

    @AfterAll
    static void stopEngine() {
        if (docker != null) docker.close();
    }

    @Test
    void containerRunsWithItsOptionsAndIsRemoved() throws Exception {
        Files.writeString(test.folder().resolve("local/given"), "given\n");
        TaskLaunch launch = launch(
                        "id -G; hostname; ulimit -n; cat /one /volume/given; echo $OWN$KEPT; grep CapBnd /proc/1/status; stat -fc %T /scratch; echo oops >&2",
                        "hostname",
                        "box",
                        "group_add",
                        List.of("77"),
                        "ulimit",
                        Map.of("nofile", "100:200"),
                        "cap_drop",
                        List.of("all"),
                        "cap_add",
                        List.of("kill"),
                        "cpu_hard_limit",
                        true,
                        "volumes",
                        List.of("local/given:/one:ro"),
                        "mount",
                        List.of(Map.of("type", "tmpfs", "target", "/scratch")))
                .withUser("12:34")
                .withMounts(List.of(Mount.of(test.folder().resolve("local"), "/volume", true)));

        assertThat(test.run(driver(Map.of()), launch).lines())
                .containsExactly("34 77", "box", "100", "given", "given", "own", "CapBnd:\t0000000000000020", "tmpfs");
        assertThat(test.log("stderr")).isEqualTo("oops\n");
        assertThat(containers()).isEmpty();
        assertThat(folder.resolve("docker")).isEmptyDirectory();
    }

    @Test
    void longAndUnfinishedLinesArriveWhole() throws Exception {
        String print = "head -c 40000 /dev/zero | tr '\\0' ' '; echo; printf end";

        assertThat(test.run(driver(Map.of()), launch(print))).isEqualTo(" ".repeat(40_000) + "\nend");
        assertThat(test.run(driver(Map.of()), launch(print, "tty", true))).isEqualTo(" ".repeat(40_000) + "\r\nend");
    }

    @Test
    void runningContainerCanBeMeasuredEnteredAndStopped() throws Exception {
        TaskLaunch launch = launch("trap 'exit 3' TERM; echo up; sleep 600 & wait");
        RunningTask task = driver(Map.of()).start(launch);
        TestTask.await(() -> test.log("stdout").equals("up\n"));

        TestTask.assertTakesCommands(task, launch);
        assertThatThrownBy(() -> task.exec(launch, List.of("sleep", "601"), Duration.ofMillis(500)))
                .hasMessageContaining("did not end");
        TestTask.await(() -> task.usage().residentBytes() > 0);
        task.interrupt(null);

        assertThat(task.exit().get()).isEqualTo(new TaskExit(3, 0, false, ""));
        task.destroy();
    }

    @Test
    void laterAgentLearnsTheExitAndRepeatsNoOutput() throws Exception {
        TaskLaunch launch = launch("seq 3; exit 5");
        driver(Map.of()).start(launch).exit().get();

        RunningTask again = driver(Map.of()).recover(launch.id()).orElseThrow();

        assertThat(again.exit().get().code()).isEqualTo(5);
        assertThat(test.log("stdout")).isEqualTo("1\n2\n3\n");
        again.destroy();
        assertThat(driver(Map.of()).recover(launch.id())).isEmpty();
    }

    @Test
    void tasksShareTheNetworkOfTheirAllocation() throws Exception {
        Driver driver = driver(Map.of("infra_image", TestEngine.IMAGE));
        TaskLaunch plain = launch(
                "hostname; grep -v localhost /etc/hosts; head -1 /etc/resolv.conf",
                "extra_hosts",
                List.of("db:127.0.0.9"));
        Path namespace = driver.createNetwork(plain.origin(), "web").orElseThrow();
        var dns = new TaskNetwork.Dns(List.of("127.0.0.53"), List.of(), List.of());
        TaskLaunch launch = plain.withNetwork(
                new TaskNetwork(List.of(), dns, new TaskNetwork.Shared(namespace, "web", "127.0.0.7")));

        assertThat(test.run(driver, launch).lines())
                .containsExactly("web", "127.0.0.7 web", "127.0.0.9 db", "nameserver 127.0.0.53");
        assertThat(driver.createNetwork(plain.origin(), "web")).contains(namespace);
        driver.destroyNetwork(plain.origin().allocationId());
        assertThat(containers()).isEmpty();
    }

    @Test
    void imageIsLoadedFromAnArchive() throws Exception {
        docker.saveAs("test/loaded", test.folder().resolve("local/image.tar"));

        assertThat(test.run(driver(Map.of()), launch("echo hi", "image", "test/loaded:1", "load", "image.tar")))
                .isEqualTo("hi\n");
    }

    @Test
    void onlyThisNodesForgottenContainersAreSweptAway() throws Exception {
        Map<String, Object> eager =
                Map.of("dangling_containers", Map.of("period", "0s", "creation_grace", "0s"), "image", false);
        Driver driver = driver(Map.of("gc", eager));
        RunningTask wanted = driver.start(launch("sleep 600"));
        TaskLaunch forgotten = launch("sleep 600");
        driver.start(forgotten);
        String foreign = docker.engine()
                .call(Request.post("containers", "create").body(Map.of("Image", TestEngine.IMAGE)))
                .at("Id")
                .text();
        Files.move(folder.resolve("docker").resolve(forgotten.id()), folder.resolve("gone"));

        assertThat(driver.fingerprint().attributes()).containsEntry("driver.docker.os_type", "linux");

        TestTask.await(() -> containers().size() == 2);
        assertThat(wanted.exit()).isNotDone();
        wanted.kill();
        wanted.exit().get();
        wanted.destroy();
        docker.engine().call(Request.delete("containers", foreign));
    }

    private static List<Document> containers() throws IOException {
        return docker.engine()
                .call(Request.get("containers", "json").query("all", true))
                .items();
    }

    private TaskLaunch launch(String script, Object... more) {
        Map<String, Object> config = script(script, more);
        config.putIfAbsent("image", TestEngine.IMAGE);
        return test.launch(config);
    }

    private Driver driver(Map<String, Object> more) throws DriverException {
        var settings = new HashMap<>(more);
        settings.put("endpoint", docker.engine().endpoint().toString());
        settings.putIfAbsent("gc", Map.of("image", false));
        return new DockerDriver(DockerSettings.read(settings, Map.of()), folder.resolve("docker"));
    }
}
