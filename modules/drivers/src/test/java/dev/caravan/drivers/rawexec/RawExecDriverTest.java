package dev.caravan.drivers.rawexec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.drivers.CommandResult;
import dev.caravan.drivers.Driver;
import dev.caravan.drivers.DriverContext;
import dev.caravan.drivers.DriverException;
import dev.caravan.drivers.RunningTask;
import dev.caravan.drivers.TaskExit;
import dev.caravan.drivers.TaskLaunch;
import dev.caravan.drivers.TaskNetwork;
import dev.caravan.drivers.TaskOrigin;
import dev.caravan.linux.CgroupLimits;
import dev.caravan.supervisor.LogSettings;
import dev.caravan.supervisor.Supervisor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class RawExecDriverTest {
    @TempDir
    Path folder;

    private Supervisor supervisor;
    private Path taskFolder;

    @BeforeEach
    void open() throws IOException {
        supervisor = Supervisor.open(folder.resolve("supervisor"), _ -> {});
        taskFolder = Files.createDirectories(folder.toRealPath().resolve("alloc/t/local"))
                .getParent();
    }

    @AfterEach
    void close() throws Exception {
        supervisor.find("");
        supervisor.close();
    }

    @Test
    void scriptInLocalRunsWithoutDeniedVariables() throws Exception {
        Files.writeString(taskFolder.resolve("local/run"), "#!/bin/sh\necho $1 $KEPT $AWS_KEY $OWN\n");
        Driver driver = driver(Map.of("enabled", true, "denied_envvars", List.of("AWS_*")));

        RunningTask task = driver.start(launch(Map.of("command", "run", "args", List.of(8.0))));

        assertThat(task.exit().get().succeeded()).isTrue();
        assertThat(folder.resolve("t.stdout.0")).hasContent("8 kept own");
    }

    @Test
    void runningTaskCanBeRecoveredMeasuredEnteredAndStopped() throws Exception {
        Driver driver = driver(Map.of("enabled", true));
        TaskLaunch launch = launch(Map.of("command", "sleep", "args", List.of("600")));
        driver.start(launch);

        RunningTask task = driver.recover(launch.id()).orElseThrow();

        assertThat(task.exec(launch, List.of("/bin/sh", "-c", "echo $OWN; exit 4"), Duration.ofMinutes(1)))
                .isEqualTo(new CommandResult(4, "own\n"));
        assertThat(task.usage().residentBytes()).isPositive();
        task.interrupt(null);
        assertThat(task.exit().get()).isEqualTo(new TaskExit(130, 2, false, ""));
    }

    @Test
    void everyMistakeInAConfigIsNamed() {
        Map<String, Object> config = Map.of("comand", "x", "args", "y", "work_dir", "here");

        assertThatThrownBy(() -> driver(Map.of()).validate(config))
                .hasMessageContainingAll("\"command\" is required", "\"comand\" is not", "\"args\" must", "absolute");
    }

    @Test
    void operatorDecidesWhetherAndAsWhomTasksRun() throws Exception {
        assertThat(driver(Map.of()).fingerprint().detected()).isFalse();
        Driver driver = driver(Map.of("enabled", true, "denied_host_uids", "7, 0-4000000000"));

        assertThatThrownBy(() -> driver.start(launch(Map.of("command", "true"))))
                .hasMessageContaining("disallowed");
        assertThatThrownBy(() -> driver(Map.of("denied_host_gids", "9-1"))).hasMessageContaining("9-1");
    }

    private Driver driver(Map<String, Object> settings) throws DriverException {
        return new RawExecProvider()
                .create(
                        settings,
                        new DriverContext(supervisor, null, folder.resolve("tmp"), Map.of(), Map.of(), false));
    }

    private TaskLaunch launch(Map<String, Object> config) {
        return new TaskLaunch(
                "run-1",
                new TaskOrigin("a", "default", "j", "j", "", "g", "t", "n", "node"),
                config,
                Map.of("OWN", "own"),
                Map.of("KEPT", "kept", "AWS_KEY", "secret"),
                "",
                taskFolder,
                new CgroupLimits(0, 0, 100, List.of()),
                0.1,
                new LogSettings(folder, "t", 2, 10_000),
                List.of(),
                TaskNetwork.HOST);
    }
}
