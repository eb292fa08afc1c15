package dev.caravan.node.lifecycle;

import static dev.caravan.node.TestJobs.hook;
import static dev.caravan.node.TestJobs.job;
import static dev.caravan.node.TestJobs.task;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.drivers.TaskExit;
import dev.caravan.model.Id;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.TaskGroup;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class GroupMachineTest {
    private static final String TWO_RESTARTS =
            "'RestartPolicy': {'Attempts': 2, 'Delay': 1000000000, 'Interval': 60000000000, 'Mode': '%s'},";

    private Job job;
    private GroupProgress progress;
    private GroupMachine.Wish wish = GroupMachine.Wish.RUN;
    private Instant now = Instant.EPOCH;

    @Test
    void hooksStartAndStopInOrder() {
        assertThat(receive(
                        "service",
                        "",
                        task("cleanup", "", hook("poststop", false)),
                        task("notify", "", hook("poststart", false)),
                        task("main", "", ""),
                        task("proxy", "", hook("prestart", true)),
                        task("init", "", hook("prestart", false))))
                .containsExactly("LAUNCH proxy", "LAUNCH init");
        assertThat(started("proxy")).isEmpty();
        started("init");
        assertThat(exited("init", 0)).containsExactly("LAUNCH main");
        assertThat(started("main")).containsExactly("LAUNCH notify");
        started("notify");
        assertThat(exited("notify", 0)).isEmpty();

        assertThat(stop()).containsExactly("INTERRUPT main");
        assertThat(exited("main", 130)).containsExactly("INTERRUPT proxy");
        assertThat(exited("proxy", 130)).containsExactly("LAUNCH cleanup");
        started("cleanup");
        assertThat(status()).isEqualTo(ClientStatus.RUNNING);
        exited("cleanup", 0);
        assertThat(status()).isEqualTo(ClientStatus.COMPLETE);
    }

    @Test
    void taskFailsOnceItsRestartsAreUsedAndTakesItsSiblingAlong() {
        receive("service", TWO_RESTARTS.formatted("fail"), task("t", "", ""), task("other", "", ""));
        started("other");
        for (int restart = 0; restart < 2; restart++) {
            started("t");
            assertThat(exited("t", 0)).isEmpty();
            assertThat(after(1)).containsExactly("LAUNCH t");
        }
        started("t");

        assertThat(exited("t", 1)).containsExactly("INTERRUPT other");
        assertThat(status()).isEqualTo(ClientStatus.RUNNING);
        exited("other", 130);
        assertThat(status()).isEqualTo(ClientStatus.FAILED);
        assertThat(progress.of("other").state().events())
                .anyMatch(event -> event.failedSibling().equals("t"));
    }

    @Test
    void afterARebootPrestartTasksRunAgainBeforeTheMainTask() {
        receive("service", "", task("init", "", hook("prestart", false)), task("main", "", ""));
        started("init");
        exited("init", 0);
        started("main");
        assertThat(reboot()).containsExactly("LAUNCH init");
        started("init");
        assertThat(exited("init", 0)).containsExactly("LAUNCH main");
        started("main");

        stop();
        assertThat(reboot()).as("unless it was ending").isEmpty();
        assertThat(status()).isEqualTo(ClientStatus.COMPLETE);
    }

    @Test
    void modeDelayWaitsOutTheInterval() {
        receive("service", TWO_RESTARTS.formatted("delay"), task("t", "", ""));
        for (int run = 0; run < 3; run++) {
            started("t");
            exited("t", 1);
            after(1);
        }

        assertThat(after(56)).isEmpty();
        assertThat(after(1)).containsExactly("LAUNCH t");
    }

    @Test
    void delaysPassBeforeTheSignalAndTheTimeoutBeforeTheKill() {
        receive("service", "'ShutdownDelay': 2000000000,", task("t", "", "'ShutdownDelay': 3000000000,"));
        started("t");

        assertThat(stop()).isEmpty();
        assertThat(after(2)).isEmpty();
        assertThat(after(3)).containsExactly("INTERRUPT t");
        assertThat(after(5)).containsExactly("KILL t");
        assertThat(after(5)).as("until it has exited").containsExactly("KILL t");
    }

    @Test
    void taskThatStartsJustAsItIsStoppedIsStopped() {
        receive("service", "", task("t", "", ""));

        assertThat(stop()).containsExactly("ABORT_LAUNCH t");
        assertThat(started("t")).containsExactly("INTERRUPT t");
    }

    @Test
    void leadersExitEndsTheOthersWithoutFailure() {
        receive("batch", "", task("boss", "", "'Leader': true,"), task("t", "", ""));
        started("boss");
        started("t");

        assertThat(exited("boss", 0)).containsExactly("INTERRUPT t");
        exited("t", 130);
        assertThat(status()).isEqualTo(ClientStatus.COMPLETE);
    }

    @Test
    void healthNeedsAnUnbrokenRunAndHasADeadline() {
        receive("service", TWO_RESTARTS.formatted("fail"), task("t", "", ""));
        var rules = new HealthRules(new Id(1, 1), true, Duration.ofSeconds(10), Duration.ofSeconds(60), now);
        TaskGroup group = job.taskGroups().getFirst();
        started("t");
        after(9);
        exited("t", 1);
        after(1);
        started("t");

        assertThat(rules.judge(group, progress, Instant.EPOCH, now.plusSeconds(9))
                        .health())
                .isNull();
        assertThat(rules.judge(group, progress, Instant.EPOCH, now.plusSeconds(10))
                        .health()
                        .healthy())
                .isTrue();
        assertThat(rules.judge(group, progress, null, now.plusSeconds(49)).health())
                .isNull();
        assertThat(rules.judge(group, progress, null, now.plusSeconds(50))
                        .health()
                        .healthy())
                .isFalse();
    }

    private List<String> receive(String type, String groupMembers, String... tasks) {
        job = job(type, groupMembers, tasks);
        progress = GroupProgress.received(job.taskGroups().getFirst(), now);
        return after(0);
    }

    private List<String> started(String task) {
        return step(task, new TaskInput.Started());
    }

    private List<String> exited(String task, int code) {
        return step(task, new TaskInput.Exited(new TaskExit(code, 0, false, "")));
    }

    private List<String> reboot() {
        progress = machine().afterReboot(progress, new ArrayList<>());
        return after(0);
    }

    private GroupMachine machine() {
        return new GroupMachine(
                job.taskGroups().getFirst(), job.jobType().isBatch(), wish, true, Duration.ofSeconds(30), now, 0);
    }

    private List<String> stop() {
        wish = GroupMachine.Wish.STOP;
        return after(0);
    }

    private List<String> after(int seconds) {
        now = now.plusSeconds(seconds);
        return step(null, null);
    }

    private ClientStatus status() {
        return progress.report(List.of(), null).status();
    }

    /** Returns the effects that a process would notice. */
    private List<String> step(String task, TaskInput input) {
        GroupMachine machine = machine();
        var effects = new ArrayList<GroupMachine.Effect>();
        progress = machine.settle(task == null ? progress : machine.feed(progress, task, input, effects), effects);
        return effects.stream()
                .filter(effect -> effect.kind() != TaskEffect.RELEASE && effect.kind() != TaskEffect.FINISH)
                .map(effect -> effect.kind() + " " + effect.task())
                .toList();
    }
}
