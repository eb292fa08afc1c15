package dev.caravan.supervisor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.caravan.linux.Account;
import dev.caravan.linux.Isolation;
import dev.caravan.linux.Launch;
import dev.caravan.linux.ProcessInfo;
import dev.caravan.linux.Signal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class SupervisorTest {
    @TempDir
    Path folder;

    private Path state;
    private Supervisor supervisor;

    @BeforeEach
    void open() {
        state = folder.resolve("longer-than-a-socket-address-may-be-".repeat(4));
        supervisor = Supervisor.open(state, _ -> {});
    }

    @AfterEach
    void supervisorExitsOnceIdle() throws Exception {
        int pid = supervisor.pid();
        supervisor.close();
        until(() -> ProcessInfo.of(pid).isEmpty());
    }

    @Test
    void outputAndExitStatusAreKept() throws Exception {
        var process = start("a", "echo \"$0\"; tr '\\0' '\\n' < /proc/$$/environ; echo oops > /dev/stderr; exit 3");

        assertThat(process.ended().get()).isEqualTo(new ProcessState.Exited(3, 0));
        assertThat(folder.resolve("a.stdout.0")).content(UTF_8).isEqualTo("sh\nPATH=/usr/bin:/bin\na.b=café\n");
        assertThat(folder.resolve("a.stderr.0")).content(UTF_8).isEqualTo("oops\n");
        assertThat(start("b", "kill -9 $$").ended().get()).isEqualTo(new ProcessState.Exited(0, 9));
    }

    @Test
    void taskIgnoresAndBlocksNoSignal() throws Exception {
        start("a", "exec grep -E 'SigIgn|SigBlk' /proc/self/status").ended().get();

        assertThat(folder.resolve("a.stdout.0")).content().matches("SigBlk:\t0+\nSigIgn:\t0+\n");
    }

    @Test
    void programThatCannotRunIsRefusedByName() {
        var launch =
                new Launch(Path.of("/no/such"), List.of("x"), Map.of(), folder, null, List.of(), 0, Isolation.NONE);

        assertThatThrownBy(() -> supervisor.start("a", launch, null))
                .hasMessageContainingAll("/no/such", "no such file");
    }

    @Test
    void detachedChildrenEndWithTheirTask() throws Exception {
        var process = start("a", "(env -i setsid sh -c 'echo $$ > p; mv p pid; exec sleep 600' &); " + waitFor("pid"));
        process.ended().get();

        int daemon = Integer.parseInt(Files.readString(folder.resolve("pid")).strip());
        until(() -> ProcessInfo.of(daemon).isEmpty());
    }

    @Test
    void logsRotateBetweenLinesAndOnlyTheNewestStay() throws Exception {
        start("a", "seq -f %099.0f 450").ended().get();

        assertThat(folder.resolve("a.stdout.3")).doesNotExist();
        List<Integer> numbers = new ArrayList<>();
        for (String file : List.of("a.stdout.4", "a.stdout.5")) {
            assertThat(Files.size(folder.resolve(file))).isLessThanOrEqualTo(10_000);
            Files.readAllLines(folder.resolve(file)).forEach(line -> numbers.add(Integer.valueOf(line)));
        }
        assertThat(numbers)
                .isEqualTo(
                        IntStream.rangeClosed(numbers.getFirst(), 450).boxed().toList());
    }

    @Test
    void exitWhileTheAgentIsAwayIsReportedLater() throws Exception {
        start("a", waitFor("go") + "echo bye; exit 7");
        int first = supervisor.pid();
        supervisor.close();
        Files.createFile(folder.resolve("go"));
        until(() -> ProcessInfo.of(first).isEmpty());

        open();

        assertThat(supervisor.find("a").orElseThrow().ended().get()).isEqualTo(new ProcessState.Exited(7, 0));
        assertThat(folder.resolve("a.stdout.0")).content(UTF_8).isEqualTo("bye\n");
        assertThat(supervisor.find("other")).isEmpty();
    }

    @Test
    void taskSurvivesItsSupervisorAndLosesNoOutput() throws Exception {
        var process = start("a", waitFor("go") + "echo after; " + waitFor("never"));

        Signal.SIGKILL.sendTo(supervisor.pid());
        Files.createFile(folder.resolve("go"));

        until(() -> Files.readString(folder.resolve("a.stdout.0")).equals("after\n"));
        assertThat(process.ended()).isNotDone();
        process.signal(Signal.SIGTERM);
        assertThat(process.ended().get()).isEqualTo(new ProcessState.Vanished());
    }

    @Test
    void settingsOfTheWholeProcessHoldFromItsFirstInstruction() throws Exception {
        run("a", "cat /proc/self/oom_score_adj", null, 750).ended().get();

        assertThat(folder.resolve("a.stdout.0")).content(UTF_8).isEqualTo("750\n");
    }

    @Test
    void taskWithAUserKeepsNoneOfOurGroups() throws Exception {
        assumeTrue(Account.currentUid() == 0);
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));

        run("a", "id -u; id -G > /dev/stdout", new Account("x", 4321, 4322, List.of(4322), "/"), 10)
                .ended()
                .get();
        start("b", "id -u").ended().get();

        assertThat(folder.resolve("a.stdout.0")).content(UTF_8).isEqualTo("4321\n4322\n");
        assertThat(folder.resolve("b.stdout.0")).content(UTF_8).isEqualTo("0\n");
    }

    private SupervisedProcess start(String id, String script) throws Exception {
        return run(id, script, null, 0);
    }

    private SupervisedProcess run(String id, String script, Account account, int oomScore) throws Exception {
        var environment = Map.of("PATH", "/usr/bin:/bin", "a.b", "café");
        var launch = new Launch(
                Path.of("/bin/sh"),
                List.of("sh", "-c", script),
                environment,
                folder,
                account,
                List.of(),
                oomScore,
                Isolation.NONE);
        return supervisor.start(id, launch, new LogSettings(folder, id, 2, 10_000));
    }

    private static String waitFor(String file) {
        return "until [ -e " + file + " ]; do sleep 0.05; done; ";
    }

    private static void until(Callable<Boolean> condition) throws Exception {
        while (!condition.call()) Thread.sleep(20);
    }
}
