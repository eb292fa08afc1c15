package dev.caravan.drivers.exec;

import static dev.caravan.drivers.TestTask.script;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.caravan.drivers.Driver;
import dev.caravan.drivers.DriverContext;
import dev.caravan.drivers.DriverException;
import dev.caravan.drivers.Mount;
import dev.caravan.drivers.RunningTask;
import dev.caravan.drivers.TaskExit;
import dev.caravan.drivers.TaskLaunch;
import dev.caravan.drivers.TaskNetwork;
import dev.caravan.drivers.TestTask;
import dev.caravan.linux.CgroupLimits;
import dev.caravan.linux.Cgroups;
import dev.caravan.linux.Namespaces;
import dev.caravan.linux.ProcessInfo;
import dev.caravan.linux.Sandbox;
import dev.caravan.supervisor.Supervisor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs real sandboxes, and so needs root. */
@Timeout(120)
class SandboxDriverTest {
    @TempDir
    static Path state;

    private static Supervisor supervisor;
    private static Cgroups cgroups;
    private static final String PARENT =
            "caravan-test-" + ProcessHandle.current().pid();

    @TempDir
    Path folder;

    private TestTask test;

    @BeforeAll
    static void open() {
        supervisor = Supervisor.open(state, _ -> {});
    }

    @BeforeEach
    void makeTask() throws IOException {
        Sandbox.obstacle().ifPresent(reason -> abort(reason));
        try {
            cgroups = Cgroups.open(Cgroups.MOUNT, PARENT);
        } catch (IOException e) {
            abort(e.toString());
        }
        test = TestTask.in(folder);
    }

    @AfterAll
    static void close() throws Exception {
        supervisor.find("");
        supervisor.close();
        ProcessHandle.of(supervisor.pid()).ifPresent(process -> process.onExit().join());
        if (cgroups != null) cgroups.named("").destroy(0);
    }

    @Test
    void taskIsNobodyAndAloneInItsOwnRoot() throws Exception {
        String facts = "id -un; id -G; echo $$ /proc/[0-9]*; ls " + folder
                + " || echo apart; echo $OWN $KEPT | tee /alloc/f /local/f; pwd";

        assertThat(test.run(exec(), test.launch(script(facts))).lines())
                .containsExactly("nobody", "65534", "1 /proc/1", "apart", "own kept", "/");
        assertThat(test.allocation().resolve("alloc/f")).hasContent("own kept");
        assertThat(test.folder().resolve("usr")).isEmptyDirectory();
        assertThat(Files.readString(Path.of("/proc/self/mountinfo"))).doesNotContain(folder.toString());
    }

    @Test
    void namespacesAreTheHostsOnlyOnRequest() throws Exception {
        String show = "readlink /proc/self/ns/pid /proc/self/ns/ipc";
        String[] host = {link("pid"), link("ipc")};

        assertThat(test.run(exec(), test.launch(script(show)))).doesNotContain(host);
        assertThat(test.run(exec(), test.launch(script(show, "pid_mode", "host", "ipc_mode", "host"))))
                .contains(host);
    }

    @Test
    void writesToTheHostsFoldersStayWithTheTaskAcrossRuns() throws Exception {
        Path given =
                Files.writeString(Files.createDirectory(folder.resolve("given")).resolve("f"), "host\n");
        Files.writeString(Files.createDirectory(test.folder().resolve("given")).resolve("rendered"), "mine\n");
        Driver driver = exec(Map.of(), Map.of(given.getParent().toString(), "/given", given.toString(), "/single"));
        String change = "echo more >> /given/f; cat /given/f /given/rendered; echo x >> /single || echo refused";

        assertThat(test.run(driver, test.launch(script(change)))).isEqualTo("host\nmore\nmine\nrefused\n");
        assertThat(test.run(driver, test.launch(script(change)))).isEqualTo("host\nmore\nmore\nmine\nrefused\n");
        assertThat(given).hasContent("host");
    }

    @Test
    void evenRootCannotReachTheKernelsSettingsOrMakeDevices() throws Exception {
        String probe = """
                for f in /proc/sys/kernel/hostname /sys/kernel /dev /.layers; do [ -w $f ] && echo $f; done
                for d in /local /alloc /etc /dev/shm; do mknod $d/zero c 1 5 && head -c1 $d/zero; done
                ls -A /.layers; grep NoNewPrivs /proc/self/status""";

        assertThat(test.run(exec(), test.launch(script(probe)).withUser("root")))
                .isEqualTo("NoNewPrivs:\t1\n");
    }

    @Test
    void linksLeftByAnEarlierRunDoNotLeadOut() throws Exception {
        Path outside = Files.createDirectory(folder.resolve("outside"));
        Files.createSymbolicLink(test.folder().resolve("data"), outside);
        TaskLaunch launch = test.launch(script("true")).withMounts(List.of(Mount.of(state, "/data/inner", true)));

        assertThatThrownBy(() -> exec().start(launch)).hasMessageContaining("/data/inner");
        Files.delete(test.folder().resolve("proc"));
        Files.createSymbolicLink(test.folder().resolve("proc"), outside);
        assertThatThrownBy(() -> exec().start(test.launch(script("true")))).hasMessageContaining("/proc");
        assertThat(outside).isEmptyDirectory();
    }

    @Test
    void capabilitiesAreThoseAskedForAndAllowed() throws Exception {
        var few = script(
                "grep -E 'Cap(Eff|Bnd)' /proc/self/status",
                "cap_drop",
                List.of("all"),
                "cap_add",
                List.of("CHOWN", "kill"));

        assertThat(test.run(exec(), test.launch(few)))
                .isEqualTo("CapEff:\t0000000000000021\nCapBnd:\t0000000000000021\n");
        assertThatThrownBy(() -> exec().start(test.launch(script("true", "cap_add", List.of("sys_time")))))
                .hasMessageContaining("sys_time");
    }

    @Test
    void volumesAreMountedAsAsked() throws Exception {
        Path volume = Files.createDirectory(folder.resolve("volume"));
        Files.writeString(volume.resolve("tool"), "#!/bin/sh\ntouch /open/a; touch /locked/b || pwd\n");
        TaskLaunch launch = test.launch(Map.of("command", "tool", "work_dir", "/open"))
                .withMounts(List.of(Mount.of(volume, "open", false), Mount.of(volume, "/locked", true)));

        assertThat(test.run(exec(), launch)).isEqualTo("/open\n");
        assertThat(volume.toFile().list()).containsExactlyInAnyOrder("tool", "a");
    }

    @Test
    void taskJoinsItsGroupsNetworkWithItsResolver() throws Exception {
        Path namespace = folder.resolve("net");
        Namespaces.createNetwork(namespace);
        var dns = new TaskNetwork.Dns(List.of("127.0.0.53"), List.of("a.test"), List.of("ndots:2"));
        TaskLaunch launch = test.launch(script("cat /etc/resolv.conf; readlink /proc/self/ns/net"))
                .withNetwork(new TaskNetwork(List.of(), dns, new TaskNetwork.Shared(namespace, "", "")));
        try {
            assertThat(test.run(exec(), launch).lines())
                    .containsExactly(
                            "nameserver 127.0.0.53",
                            "search a.test",
                            "options ndots:2",
                            "net:[" + Files.getAttribute(namespace, "unix:ino") + "]");
        } finally {
            Namespaces.remove(namespace);
        }
    }

    @Test
    void taskOverItsMemoryIsKilledAndLeavesNoCgroup() throws Exception {
        TaskLaunch launch = test.launch(script("exec dd if=/dev/zero of=/dev/null bs=200M count=1"));

        assertThat(exec().start(launch).exit().get()).isEqualTo(new TaskExit(137, 9, true, ""));
        assertThat(cgroups.named(launch.id()).exists()).isFalse();
    }

    @Test
    void runningTaskCanBeRecoveredEnteredAndStopped() throws Exception {
        TaskLaunch launch = test.launch(script("trap 'exit 3' INT; setsid sleep 600 & echo up; wait"))
                .withLimits(new CgroupLimits(64 << 20, 0, 100, List.of(0)));
        exec().start(launch);
        TestTask.await(() -> !test.log("stdout").isEmpty());

        RunningTask task = exec().recover(launch.id()).orElseThrow();

        assertThat(TestTask.exec(task, launch, "id -un; cat /proc/1/comm; nproc; ls -d /local")
                        .output())
                .isEqualTo("nobody\nsh\n1\n/local\n");
        TestTask.assertTakesCommands(task, launch);
        assertThat(task.usage().residentBytes()).isPositive();
        List<Integer> pids = cgroups.named(launch.id()).pids();
        task.interrupt(null);
        assertThat(task.exit().get().code()).isEqualTo(3);
        assertThat(pids).hasSize(2).allMatch(pid -> ProcessInfo.of(pid).isEmpty());
    }

    @Test
    void noPivotRootIsolatesAsWell() throws Exception {
        Driver driver = exec(Map.of("no_pivot_root", true), Map.of());

        assertThat(test.run(driver, test.launch(script("ls /../.." + folder + " || ls -d /../local"))))
                .isEqualTo("/../local\n");
    }

    @Test
    void missingCommandIsNamedAndLeavesNothing() {
        TaskLaunch launch = test.launch(Map.of("command", "no-such-command"));

        assertThatThrownBy(() -> exec().start(launch)).hasMessageContaining("no-such-command");
        assertThat(cgroups.named(launch.id()).exists()).isFalse();
    }

    @Test
    void javaRunsAClassWithItsOptions() throws Exception {
        Path source = Files.writeString(folder.resolve("Hi.java"), """
                class Hi { public static void main(String[] a) {
                    System.out.println(a[0] + System.getProperty("greeting") + System.getProperty("user.name"));
                } }""");
        var compiler = ToolProvider.findFirst("javac");
        assumeTrue(compiler.isPresent());
        compiler.get().run(System.out, System.err, "-d", test.folder() + "/local", source.toString());
        var java = new JavaProgram(System.getProperty("java.home") + "/bin");
        Driver driver = new SandboxDriver("java", java, ExecSettings.read("java", Map.of()), context(Map.of()));
        Map<String, Object> config = Map.of(
                "class",
                "Hi",
                "class_path",
                "local",
                "jvm_options",
                List.of("-Xmx16m", "-Dgreeting=b "),
                "args",
                List.of("a "));

        assertThat(driver.fingerprint().attributes())
                .containsEntry("driver.java.version", System.getProperty("java.version"));
        assertThat(test.run(driver, test.launch(config).withLimits(new CgroupLimits(256 << 20, 0, 100, List.of()))))
                .isEqualTo("a b nobody\n");
    }

    private static String link(String namespace) throws IOException {
        return Files.readSymbolicLink(Path.of("/proc/self/ns", namespace)).toString();
    }

    private static Driver exec() throws DriverException {
        return exec(Map.of(), Map.of());
    }

    private static Driver exec(Map<String, Object> settings, Map<String, String> moreFolders) throws DriverException {
        var chrootEnv = new HashMap<>(moreFolders);
        if (!moreFolders.isEmpty())
            Stream.of("/bin", "/lib", "/lib64", "/usr").forEach(path -> chrootEnv.put(path, path));
        return new ExecProvider().create(settings, context(chrootEnv));
    }

    private static DriverContext context(Map<String, String> chrootEnv) {
        return new DriverContext(supervisor, cgroups, state, chrootEnv, Map.of(), false);
    }
}
