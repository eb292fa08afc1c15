package dev.caravan.drivers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.linux.CgroupLimits;
import dev.caravan.supervisor.LogSettings;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** A task's folders, as a node would make them, and ways to watch the task. */
public record TestTask(Path allocation) {
    public static TestTask in(Path folder) throws IOException {
        Path allocation = folder.toRealPath().resolve("allocation");
        for (String name : List.of("alloc/logs", "t/local", "t/secrets", "t/tmp", "t", "alloc")) {
            Files.setAttribute(Files.createDirectories(allocation.resolve(name)), "unix:mode", 0777);
        }
        return new TestTask(allocation);
    }

    /** The {@code config} block of a task that runs a shell script, with further options as names and values. */
    public static Map<String, Object> script(String script, Object... more) {
        var config = new HashMap<String, Object>(Map.of("command", "/bin/sh", "args", List.of("-c", script)));
        for (int i = 0; i < more.length; i += 2) config.put((String) more[i], more[i + 1]);
        return config;
    }

    /** Waits for as long as the test's timeout allows. */
    public static void await(Callable<Boolean> condition) throws Exception {
        while (!condition.call()) Thread.sleep(10);
    }

    public static CommandResult exec(RunningTask task, TaskLaunch launch, String script) throws Exception {
        return task.exec(launch, List.of("/bin/sh", "-c", script), Duration.ofMinutes(1));
    }

    /** What every driver must do for {@code alloc exec}. */
    public static void assertTakesCommands(RunningTask task, TaskLaunch launch) throws Exception {
        var out = new ByteArrayOutputStream();
        var err = new ByteArrayOutputStream();
        List<String> counter = List.of("/bin/sh", "-c", "wc -c; [ -t 0 ] || echo $OWN >&2; exit 7");
        try (RunningCommand command = task.enter(launch, new Command(counter, false, out, err))) {
            command.write(new byte[300_000]);
            command.closeInput();
            assertThat(command.exit().get()).isEqualTo(7);
        }
        assertThat(List.of(out.toString(UTF_8), err.toString(UTF_8))).containsExactly("300000\n", "own\n");

        out.reset();
        String dialogue =
                "until [ \"$(stty size 2>&1)\" = '33 111' ]; do sleep 0.05; done; tty; echo ready > /dev/tty; exec sleep 600";
        try (RunningCommand command =
                task.enter(launch, new Command(List.of("/bin/sh", "-c", dialogue), true, out, err))) {
            command.resize(33, 111);
            await(() -> out.toString(UTF_8).contains("ready\r\n"));
            command.write(new byte[] {'C' - '@'});
            assertThat(command.exit().get()).isEqualTo(130);
        }
        assertThat(out.toString(UTF_8)).startsWith("/dev/pts/");
    }

    public Path folder() {
        return allocation.resolve("t");
    }

    public TaskLaunch launch(Map<String, Object> config) {
        String unique = Long.toHexString(System.nanoTime());
        return new TaskLaunch(
                "run-" + unique,
                new TaskOrigin(unique + "-0", "default", "job-id", "job", "", "g", "t", "node-id", "node"),
                config,
                Map.of("OWN", "own"),
                Map.of("PATH", "/usr/bin:/bin", "KEPT", "kept", "AWS_KEY", "secret"),
                "",
                folder(),
                new CgroupLimits(64 << 20, 0, 100, List.of()),
                0.1,
                new LogSettings(allocation.resolve("alloc/logs"), "t", 2, 1 << 20),
                List.of(),
                TaskNetwork.HOST);
    }

    /** Runs a task that must succeed, and returns what it printed. */
    public String run(Driver driver, TaskLaunch launch) throws Exception {
        int before = log("stdout").length();
        driver.prepare(launch, _ -> {});
        RunningTask task = driver.start(launch);
        TaskExit exit = task.exit().get();
        task.destroy();
        assertThat(exit.succeeded()).as("%s: %s", exit, log("stderr")).isTrue();
        return log("stdout").substring(before);
    }

    public String log(String stream) throws IOException {
        Path file = allocation.resolve("alloc/logs/t." + stream + ".0");
        return Files.exists(file) ? Files.readString(file) : "";
    }
}
