package dev.caravan.node.identity;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.linux.Account;
import dev.caravan.model.job.Identity;
import dev.caravan.model.job.Task;
import dev.caravan.node.files.AllocFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hands a task the identities that it asks for by {@code env} or {@code file}, and keeps them fresh. Safe for any thread. */
public final class TaskIdentities {
    private static final Logger LOG = LoggerFactory.getLogger(TaskIdentities.class);
    private static final Duration RETRY_PAUSE = Duration.ofSeconds(5);
    private static final AllocFolder.Ownership READABLE = new AllocFolder.Ownership(0644, null, null);

    private final Task task;
    private final AllocFolder folder;
    private final Wallet wallet;
    private final Consumer<Identity> renewed;
    private final Map<Identity, Thread> renewers = new HashMap<>();

    /** @param renewed is told once the task can see a new token in place of an old one */
    public TaskIdentities(Task task, AllocFolder folder, Wallet wallet, Consumer<Identity> renewed) {
        this.task = task;
        this.folder = folder;
        this.wallet = wallet;
        this.renewed = renewed;
    }

    /** Waits until a new run has good tokens. A task that asks for none waits for nothing. */
    public void await() throws IOException, InterruptedException {
        stop();
        for (Identity identity : exposed()) {
            write(identity, wallet.ofTask(task.name(), identity.name()));
            keepFresh(identity);
        }
    }

    /** Goes on renewing for a task that ran while the agent was away. */
    public void resume() {
        exposed().forEach(this::keepFresh);
    }

    public synchronized void stop() {
        renewers.values().forEach(Thread::interrupt);
        renewers.clear();
    }

    /** The tokens that belong in the task's environment. */
    public Map<String, String> variables() {
        Map<String, String> variables = new TreeMap<>();
        for (Identity identity : exposed()) {
            String name = identity.isDefault() ? "NOMAD_TOKEN" : "NOMAD_TOKEN_" + identity.name();
            if (identity.env())
                wallet.latest(task.name(), identity.name()).ifPresent(held -> variables.put(name, held.jwt()));
        }
        return variables;
    }

    private List<Identity> exposed() {
        return task.allIdentities().filter(Identity::isExposed).toList();
    }

    /** A launch that has been given up, and so interrupted, leaves nothing running. */
    private synchronized void keepFresh(Identity identity) {
        if (identity.ttl().isZero() || Thread.currentThread().isInterrupted()) return;
        renewers.computeIfAbsent(
                identity, _ -> Thread.ofVirtual().name("identity").start(() -> renewForEver(identity)));
    }

    private void renewForEver(Identity identity) {
        try {
            while (!Thread.currentThread().isInterrupted()) {
                Instant due = wallet.latest(task.name(), identity.name())
                        .map(HeldIdentity::renewAt)
                        .orElse(Instant.EPOCH);
                Thread.sleep(Duration.between(Instant.now(), due));
                while (!tryToRenew(identity)) Thread.sleep(RETRY_PAUSE);
                renewed.accept(identity);
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean tryToRenew(Identity identity) throws InterruptedException {
        try {
            write(identity, wallet.renew(task.name(), identity.name()));
            return true;
        } catch (IOException e) {
            if (Thread.interrupted()) throw new InterruptedException();
            LOG.warn(
                    "cannot renew identity {} of task {} in {}: {}",
                    identity.name(),
                    task.name(),
                    folder.root(),
                    e.getMessage());
            return false;
        }
    }

    private void write(Identity identity, HeldIdentity held) throws IOException {
        if (!identity.file()) return;
        Path file = identity.filepath().isEmpty()
                ? folder.secrets(task.name())
                        .resolve(identity.isDefault() ? "nomad_token" : "nomad_" + identity.name() + ".jwt")
                : folder.onHost(task.name(), identity.filepath());
        AllocFolder.write(folder.confine(file), held.jwt().getBytes(UTF_8), ownership());
    }

    /** For the task's user alone, where that can be done. A container's users are not this machine's. */
    private AllocFolder.Ownership ownership() throws IOException {
        if (task.user().isEmpty() || task.driver().equals("docker") || Account.currentUid() != 0) return READABLE;
        return Account.find(task.user())
                .map(user -> new AllocFolder.Ownership(0600, user.uid(), user.gid()))
                .orElse(READABLE);
    }
}
