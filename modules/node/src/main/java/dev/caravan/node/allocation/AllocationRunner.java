package dev.caravan.node.allocation;

import static java.util.Objects.requireNonNull;

import dev.caravan.drivers.DriverException;
import dev.caravan.drivers.TaskOrigin;
import dev.caravan.linux.ProcessInfo;
import dev.caravan.model.Id;
import dev.caravan.model.alloc.AllocReport;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.TaskEvent;
import dev.caravan.model.codec.WireNames;
import dev.caravan.model.job.Disconnect;
import dev.caravan.model.job.Network;
import dev.caravan.model.job.Task;
import dev.caravan.node.consul.ConsulSockets;
import dev.caravan.node.consul.ConsulTokens;
import dev.caravan.node.consul.TaskConsul;
import dev.caravan.node.environment.Environment;
import dev.caravan.node.files.AllocFolder;
import dev.caravan.node.identity.Wallet;
import dev.caravan.node.lifecycle.GroupMachine;
import dev.caravan.node.lifecycle.GroupMachine.Wish;
import dev.caravan.node.lifecycle.GroupProgress;
import dev.caravan.node.lifecycle.HealthRules;
import dev.caravan.node.lifecycle.PacedRestart;
import dev.caravan.node.lifecycle.RunLimit;
import dev.caravan.node.lifecycle.TaskEvents;
import dev.caravan.node.lifecycle.TaskInput;
import dev.caravan.node.lifecycle.TaskProgress;
import dev.caravan.node.network.AllocationNetwork;
import dev.caravan.node.service.Checks;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One allocation on this node. Everything that happens to it is an action in its mailbox, after which it takes the
 * steps that are due, stores its progress, carries out the effects, and reports, in that order.
 */
final class AllocationRunner {
    private static final Logger LOG = LoggerFactory.getLogger(AllocationRunner.class);
    private static final String BOOT_ID = ProcessInfo.bootId();

    private final Facilities facilities;
    private final Journal journal;
    private final Mailbox mailbox = new Mailbox();
    private final Map<String, TaskRunner> tasks = new LinkedHashMap<>();
    private final AllocationServices services;
    private final AllocationNetwork network;
    private final AllocationDisk disk;
    private final Wallet wallet;
    private final TaskConsul.Shared consul;
    private final List<GroupMachine.Effect> effects = new ArrayList<>();
    private final Notebook notebook;
    private final CompletableFuture<Instant> ended = new CompletableFuture<>();
    private final Instant takenUpAt = Instant.now();
    private volatile Allocation allocation;
    private volatile GroupProgress progress;
    private @Nullable GroupProgress stored;
    private @Nullable AllocReport reported;
    private Wish wish = Wish.RUN;
    private boolean cleared;
    private boolean closed;
    private Instant judgedSince = Instant.now();
    private @Nullable Instant disconnectedSince;
    private @Nullable Future<?> timer;

    private AllocationRunner(Allocation allocation, GroupProgress progress, Journal journal, Facilities facilities) {
        this.allocation = allocation;
        this.progress = progress;
        this.journal = journal;
        notebook = new Notebook(journal);
        this.facilities = facilities;
        network = facilities.networks().of(allocation.id());
        disk = new AllocationDisk(facilities, this::noteOnAll);
        wallet = new Wallet(
                allocation.id(),
                facilities.session(),
                journal.latest(Journal.Entry.Identified.class)
                        .flatMap(saved -> saved.tokens().stream())
                        .toList(),
                tokens -> post(() -> notebook.note(new Journal.Entry.Identified(tokens))));
        var consulTokens =
                new ConsulTokens(facilities.consul(), wallet, notebook.consulTokens(), this::storeConsulTokens);
        services = new AllocationServices(this, facilities, consulTokens, notebook.checkStatuses());
        AllocFolder folder = facilities.folderOf(allocation.id());
        consul = new TaskConsul.Shared(
                facilities.consul(),
                consulTokens,
                new ConsulSockets(facilities.consul(), folder),
                services.inConsul(),
                folder);
        for (Task task : allocation.group().tasks())
            tasks.put(task.name(), new TaskRunner(task.name(), this, facilities));
    }

    /** A new allocation, which does nothing before it is given an {@link #update}. */
    static AllocationRunner receive(Allocation allocation, Facilities facilities) {
        var journal =
                new Journal(facilities.journalFolder().resolve(allocation.id().toString()));
        return new AllocationRunner(
                allocation, GroupProgress.received(allocation.group(), Instant.now()), journal, facilities);
    }

    /** An allocation from before the agent restarted, which does nothing before {@link #recover}. */
    static Optional<AllocationRunner> restore(Journal journal, Facilities facilities) {
        return journal.latest(Journal.Entry.Assigned.class)
                .findFirst()
                .flatMap(assigned -> journal.latest(Journal.Entry.Progressed.class)
                        .findFirst()
                        .map(saved ->
                                new AllocationRunner(assigned.allocation(), saved.progress(), journal, facilities)));
    }

    Id id() {
        return allocation.id();
    }

    /** The servers' latest word, with the address that it has here. */
    Allocation allocation() {
        Allocation latest = allocation;
        AllocReport.NetworkStatus status = network.status();
        return Objects.equals(status, latest.report().networkStatus())
                ? latest
                : latest.withReport(latest.report().withNetworkStatus(status));
    }

    Wallet wallet() {
        return wallet;
    }

    TaskConsul.Shared consul() {
        return consul;
    }

    AllocationNetwork network() {
        return network;
    }

    Environment groupEnvironment() {
        return Environment.ofGroup(
                allocation(),
                facilities.folderOf(id()),
                facilities.profile().get(),
                facilities.config().region());
    }

    GroupProgress progress() {
        return progress;
    }

    /** Completes with the time at which its last task died. */
    CompletableFuture<Instant> ended() {
        return ended;
    }

    Map<String, TaskRunner> tasks() {
        return tasks;
    }

    Checks checks() {
        return services.checks();
    }

    /** Takes its tasks back. After a reboot none starts until it is {@link #clear}ed again. */
    void recover() {
        facilities.consul().registrar().expect(id().toString());
        post(() -> {
            boolean rebooted = journal.latest(Journal.Entry.Progressed.class)
                    .noneMatch(saved -> saved.bootId().equals(BOOT_ID));
            cleared = progress.begun() && !rebooted;
            if (hasOwnNetwork()) network.recover();
            wishFor(allocation);
            try {
                for (Map.Entry<String, TaskRunner> task : tasks.entrySet()) {
                    task.getValue()
                            .recover(progress.of(task.getKey()), rebooted)
                            .ifPresent(input -> feed(task.getKey(), input));
                }
                if (rebooted) advance(machine().afterReboot(progress, effects));
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            }
        });
    }

    /** Takes the servers' latest word, and with {@code mayStart} lets its tasks start. */
    void update(Allocation latest, boolean mayStart) {
        post(() -> {
            if (!Objects.equals(latest.deploymentId(), allocation.deploymentId())) judgedSince = Instant.now();
            // The servers may have called it lost or unknown meanwhile.
            if (latest.isUnknown()) reported = null;
            // Or have been restored from a snapshot in which it still runs.
            if (progress.hasEnded() && !latest.clientStatus().hasEnded()) reported = null;
            boolean wasMissed =
                    latest.lastMarked(ClientStatus.UNKNOWN).isAfter(allocation.lastMarked(ClientStatus.UNKNOWN));
            if (wasMissed && latest.isLive())
                runningTasks().forEach(task -> feed(task, new TaskInput.Note(TaskEvents.reconnected())));
            allocation = latest;
            notebook.note(new Journal.Entry.Assigned(latest));
            services.invalidate();
            wishFor(latest);
            cleared |= mayStart;
        });
    }

    void clear() {
        post(() -> cleared = true);
    }

    void wish(Wish harsher) {
        post(() -> raise(harsher));
    }

    /** {@code since} is null once the node has a server again. */
    void disconnected(@Nullable Instant since) {
        post(() -> {
            disconnectedSince = since;
            // A server that called it unknown needs to hear of it, changed or not.
            if (since == null && !progress.hasEnded()) reported = null;
        });
    }

    /** Stops looking after it, and leaves its tasks running. */
    void close() {
        mailbox.call(() -> {
            closed = true;
            if (timer != null) timer.cancel(false);
            tasks.values().forEach(TaskRunner::close);
            services.close();
            consul.sockets().close();
            return this;
        });
    }

    /** Deletes its files and its state. It must have ended. */
    void destroy() throws IOException {
        close();
        if (hasOwnNetwork()) network.release();
        facilities.folderOf(id()).delete(allocation.group(), facilities.asRoot());
        journal.delete();
    }

    /** Runs an action in the mailbox, and then whatever follows from it. */
    void post(Runnable action) {
        mailbox.execute(() -> run(action));
    }

    void post(String task, TaskInput input) {
        post(() -> feed(task, input));
    }

    /** As {@link #post}, but waits, and throws what the action throws. */
    void call(Runnable action) {
        mailbox.call(() -> {
            run(action);
            return this;
        });
    }

    /** Called on launch threads. */
    void prepareFolder() throws IOException, InterruptedException {
        disk.prepare(allocation);
    }

    /** Makes its network, if it has one of its own. Called on launch threads. */
    void prepareNetwork(TaskOrigin origin) throws IOException, DriverException, InterruptedException {
        Optional<Network> wanted = AllocationNetwork.wantedBy(allocation.group());
        if (wanted.isEmpty()) return;
        network.ensure(allocation, wanted.get(), groupEnvironment(), origin);
        post(services::invalidate);
    }

    boolean hasOwnNetwork() {
        return AllocationNetwork.wantedBy(allocation.group()).isPresent();
    }

    // The rest is for actions in the mailbox.

    void feed(String task, TaskInput input) {
        advance(machine().feed(progress, task, input, effects));
    }

    List<String> runningTasks() {
        return tasks.keySet().stream()
                .filter(name -> progress.of(name).stage() == TaskProgress.Stage.RUNNING)
                .toList();
    }

    Notebook notebook() {
        return notebook;
    }

    void restartInTurn(String task, int maxParallel) {
        advance(PacedRestart.ask(progress, task, maxParallel, Instant.now()));
    }

    void replanServices() {
        services.invalidate();
    }

    private void storeConsulTokens(Map<String, String> tokens) {
        post(() -> {
            notebook.note(new Journal.Entry.LoggedInToConsul(tokens));
            services.invalidate();
        });
    }

    void noteOnAll(TaskEvent event) {
        tasks.keySet().forEach(task -> post(task, new TaskInput.Note(event)));
    }

    private void wishFor(Allocation latest) {
        if (!latest.isLive()) raise(latest.intent().noShutdownDelay() ? Wish.HURRY : Wish.STOP);
    }

    private void raise(Wish harsher) {
        if (harsher.compareTo(wish) > 0) wish = harsher;
    }

    private void run(Runnable action) {
        if (closed) return;
        action.run();
        tasks.forEach((name, task) -> task.changeModes().apply(progress.of(name)));
        stopIfCutOff();
        GroupMachine machine = machine();
        advance(machine.settle(progress, effects));
        Optional<RunLimit> limit = RunLimit.of(allocation.group(), takenUpAt);
        limit.ifPresent(found -> advance(machine.settle(found.enforce(machine, progress, effects), effects)));
        services.follow(progress, tasks);
        Instant turnEnd = takeTurn(machine);
        Optional<HealthRules> rules = wish == Wish.RUN ? HealthRules.of(allocation, judgedSince) : Optional.empty();
        services.inConsul()
                .setJudged(progress.isRestartingInTurn()
                        || rules.filter(found -> found.awaitsChecks(progress)).isPresent());
        Instant passingSince = services.passingSince();
        rules.ifPresent(found -> advance(found.judge(allocation.group(), progress, passingSince, machine.now())));

        store();
        for (GroupMachine.Effect effect : effects) {
            requireNonNull(tasks.get(effect.task()))
                    .carryOut(effect.kind(), progress.of(effect.task()).runs());
        }
        effects.clear();
        report();
        wakeAtFirst(Stream.of(
                        machine.deadlines(progress),
                        limit.stream().flatMap(found -> found.deadlines(progress)),
                        Stream.ofNullable(turnEnd),
                        rules.stream().flatMap(found -> found.deadlines(allocation.group(), progress, passingSince)),
                        Stream.ofNullable(cutOffAt()))
                .flatMap(Function.identity()));
    }

    /** Moves a paced restart on, and says when its turn will end if all stays well. */
    private @Nullable Instant takeTurn(GroupMachine machine) {
        PacedRestart paced = progress.pacedRestart();
        if (paced == null) return null;
        Instant passingSince = services.passingSince();
        advance(paced.step(machine, progress, allocation.intent().restartTurn(), passingSince, effects));
        services.follow(progress, tasks);
        return progress.isRestartingInTurn() ? paced.healthyAt(allocation.group(), progress, passingSince) : null;
    }

    private GroupMachine machine() {
        return new GroupMachine(
                allocation.group(),
                allocation.job().jobType().isBatch(),
                wish,
                cleared,
                facilities.config().maxKillTimeout(),
                Instant.now(),
                ThreadLocalRandom.current().nextDouble());
    }

    private void advance(GroupProgress next) {
        next.tasks().forEach((name, task) -> {
            if (task.isDead() && !progress.of(name).isDead())
                facilities.metrics().died(allocation, name, task.state().failed());
            List<TaskEvent> known = progress.of(name).state().events();
            for (TaskEvent event : task.state().events()) {
                if (known.contains(event)) continue;
                facilities.metrics().happened(allocation, name, event);
                LOG.info(
                        "task event: alloc_id={} task={} type=\"{}\" msg=\"{}\"",
                        id(),
                        name,
                        event.type(),
                        event.displayMessage());
            }
        });
        progress = next;
    }

    /** When {@code stop_on_client_after} is over. */
    private @Nullable Instant cutOffAt() {
        Disconnect disconnect = allocation.group().disconnect();
        Duration limit = disconnect == null ? null : disconnect.stopOnClientAfter();
        if (disconnectedSince == null || limit == null || !limit.isPositive() || wish != Wish.RUN) return null;
        return disconnectedSince.plus(limit);
    }

    private void stopIfCutOff() {
        Instant cutOff = cutOffAt();
        if (cutOff == null || cutOff.isAfter(Instant.now())) return;
        // Batch work that is cut short must not pass for done.
        TaskEvent event = TaskEvents.disconnected(allocation.job().jobType().isBatch());
        runningTasks().forEach(task -> feed(task, new TaskInput.Note(event)));
        raise(Wish.STOP);
    }

    private void store() {
        if (!progress.equals(stored)) notebook.note(new Journal.Entry.Progressed(progress, BOOT_ID));
        stored = progress;
        notebook.store();
    }

    private void report() {
        // Its ports go to an heir as soon as it is known to have ended, so their mappings go first.
        if (progress.hasEnded() && !ended.isDone() && hasOwnNetwork()) network.release();
        if (progress.hasEnded() && !ended.isDone()) {
            consul.sockets().close();
            consul.tokens().logOut();
        }
        AllocReport report = progress.report(services.instances(), network.status());
        if (!report.equals(reported)) {
            LOG.debug("reporting allocation: alloc_id={} status={}", id(), WireNames.of(report.status()));
            facilities.session().report(id(), report);
        }
        reported = report;
        if (progress.hasEnded()) {
            ended.complete(progress.tasks().values().stream()
                    .flatMap(task -> Stream.ofNullable(task.state().finishedAt()))
                    .max(Instant::compareTo)
                    .orElseGet(Instant::now));
        }
    }

    private void wakeAtFirst(Stream<Instant> deadlines) {
        if (timer != null) timer.cancel(false);
        timer = deadlines
                .min(Instant::compareTo)
                .map(at -> Duration.between(Instant.now(), at).toMillis() + 1)
                .map(millis -> facilities.timers().schedule(() -> post(() -> {}), millis, TimeUnit.MILLISECONDS))
                .orElse(null);
    }
}
