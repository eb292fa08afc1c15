package dev.caravan.drivers.rawexec;

import static dev.caravan.drivers.TestTask.script;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.drivers.Command;
import dev.caravan.drivers.CommandResult;
import dev.caravan.drivers.Driver;
import dev.caravan.drivers.DriverContext;
import dev.caravan.drivers.DriverException;
import dev.caravan.drivers.RunningTask;
import dev.caravan.drivers.TaskExit;
import dev.caravan.drivers.TaskLaunch;
import dev.caravan.drivers.TestTask;
import dev.caravan.supervisor.Supervisor;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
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
    private TestTask test;

    @BeforeEach
    void open() throws IOException {
        supervisor = Supervisor.open(folder.resolve("supervisor"), _ -> {});
        test = TestTask.in(folder);
    }

    @AfterEach
    void close() throws Exception {
        supervisor.find("");
        supervisor.close();
        ProcessHandle.of(supervisor.pid()).ifPresent(process -> process.onExit().join());
    }

    @Test
    void scriptInLocalRunsWithoutDeniedVariables() throws Exception {
        Files.writeString(test.folder().resolve("local/run"), "#!/bin/sh\necho $1 $KEPT $AWS_KEY $OWN\n");
        Driver driver = driver(Map.of("enabled", true, "denied_envvars", List.of("AWS_*")));

        assertThat(test.run(driver, test.launch(Map.of("command", "run", "args", List.of(8.0)))))
                .isEqualTo("8 kept own\n");
    }

    @Test
    void runningTaskCanBeRecoveredMeasuredEnteredAndStopped() throws Exception {
        Driver driver = driver(Map.of("enabled", true));
        TaskLaunch launch = test.launch(Map.of("command", "sleep", "args", List.of("600")));
        driver.start(launch);

        RunningTask task = driver.recover(launch.id()).orElseThrow();

        assertThat(TestTask.exec(task, launch, "echo $OWN; exit 4")).isEqualTo(new CommandResult(4, "own\n"));
        TestTask.assertTakesCommands(task, launch);
        assertThat(task.usage().residentBytes()).isPositive();
        task.interrupt(null);
        assertThat(task.exit().get()).isEqualTo(new TaskExit(130, 2, false, ""));
    }

    @Test
    void commandEndsWithTheAgentThatStartedIt() throws Exception {
        TaskLaunch launch = test.launch(
                script("until [ -s pid ]; do sleep 0.05; done; while kill -0 $(cat pid); do sleep 0.05; done"));
        RunningTask task = driver(Map.of("enabled", true)).start(launch);
        OutputStream nowhere = OutputStream.nullOutputStream();
        task.enter(launch, new Command(List.of("sh", "-c", "echo $$ > pid; exec sleep 600"), false, nowhere, nowhere));
        TestTask.await(() -> test.folder().resolve("pid").toFile().length() > 0);
        long pid = Long.parseLong(Files.readString(test.folder().resolve("pid")).strip());

        supervisor.close();

        TestTask.await(() -> ProcessHandle.of(pid).isEmpty());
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

        assertThatThrownBy(() -> driver.start(test.launch(Map.of("command", "true"))))
                .hasMessageContaining("disallowed");
        assertThatThrownBy(() -> driver(Map.of("denied_host_gids", "9-1"))).hasMessageContaining("9-1");
    }

    private Driver driver(Map<String, Object> settings) throws DriverException {
        return new RawExecProvider()
                .create(settings, new DriverContext(supervisor, null, folder, Map.of(), Map.of(), false));
    }
}
