package dev.caravan.node.template;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.caravan.model.job.ChangeMode;
import dev.caravan.model.job.Template;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Keeps the files of one task's templates up to date. Its thread ends once nothing that they read can change.
 *
 * <p>Whether a rendering has changed is decided by the digest of the one before, never by the file, which the task may
 * have edited. The digests are stored, so this holds across a restart of the agent.
 */
public final class TaskTemplates implements AutoCloseable {
    /** Hears from the template thread. */
    public interface Listener {
        /** The first rendering waits for these. */
        void missing(Set<String> descriptions);

        /** These templates' files changed at that time, and their splay is over. */
        void changed(List<Template> templates, Instant writtenAt);

        /** The digests to store, by destination. */
        void rendered(Map<String, String> digests);

        /** A template broke, and none is rendered any more. */
        void failed(TemplateFailure failure);
    }

    private final List<TemplateFile> files;
    private final Listener listener;
    private final Semaphore touched = new Semaphore(0);
    private final CompletableFuture<Void> ready = new CompletableFuture<>();
    private final Thread thread = Thread.ofVirtual().name("templates").unstarted(this::run);
    private Map<String, String> digests;
    private Set<String> announced = Set.of();
    private volatile boolean closed;

    private TaskTemplates(List<Template> templates, TemplateSite site, Map<String, String> digests, Listener listener) {
        this.listener = listener;
        this.digests = digests;
        files = templates.stream()
                .map(spec -> new TemplateFile(
                        spec, site, digests.get(spec.destPath()), this::isYetToBeRendered, touched::release))
                .toList();
    }

    /** {@code digests} are those last given to {@link Listener#rendered}; empty to write every file afresh. */
    public static TaskTemplates start(
            List<Template> templates, TemplateSite site, Map<String, String> digests, Listener listener) {
        var started = new TaskTemplates(templates, site, digests, listener);
        started.thread.start();
        return started;
    }

    /** The variables in the files of the templates with {@code env = true}. */
    public static Map<String, String> variables(List<Template> templates, TemplateSite site) throws TemplateFailure {
        var variables = new HashMap<String, String>();
        for (Template spec : templates) {
            if (!spec.envvars()) continue;
            try {
                variables.putAll(
                        EnvFile.parse(new String(TemplateSite.read(site.destination(spec.destPath())), UTF_8)));
            } catch (IOException | TemplateFailure e) {
                throw new TemplateFailure(
                        "error parsing env template " + spec.destPath() + ": " + TemplateFile.describe(e), e);
            }
        }
        return variables;
    }

    /** Returns once every file has been written. */
    public void awaitRendered() throws TemplateFailure, InterruptedException {
        try {
            ready.get();
        } catch (ExecutionException e) {
            throw new TemplateFailure(
                    String.valueOf(requireNonNullElse(e.getCause(), e).getMessage()), e);
        }
    }

    /** False while a change has yet to reach a file. */
    public boolean areCurrent() {
        return !thread.isAlive() || files.stream().allMatch(TemplateFile::isCurrent);
    }

    @Override
    public void close() {
        closed = true;
        thread.interrupt();
    }

    private void run() {
        try {
            do {
                renderDue();
            } while (awaitDue());
        } catch (TemplateFailure e) {
            fail(e);
        } catch (RuntimeException e) {
            fail(new TemplateFailure(e.toString(), e));
        } catch (InterruptedException _) {
            // The task is dead, or the agent is stopping.
        } finally {
            files.forEach(file -> file.dependencies().close());
        }
    }

    private boolean isYetToBeRendered(Path real) {
        return files.stream().anyMatch(file -> !file.isRendered() && file.writesTo(real));
    }

    private void fail(TemplateFailure failure) {
        ready.completeExceptionally(failure);
        if (!closed) listener.failed(failure);
    }

    private void renderDue() throws TemplateFailure, InterruptedException {
        var changed = new ArrayList<Template>();
        for (TemplateFile file : files) {
            Instant due = file.dueAt();
            if (due == null || due.isAfter(Instant.now())) continue;
            boolean first = !file.isRendered();
            if (file.render()) changed.add(file.spec());
            // Another may be waiting to read this one's file.
            if (first && file.isRendered())
                files.stream().filter(other -> !other.isRendered()).forEach(TemplateFile::touch);
        }
        Instant writtenAt = Instant.now();
        if (files.stream().allMatch(TemplateFile::isRendered)) ready.complete(null);
        else announceMissing();
        changed.removeIf(spec -> spec.changeModeKind() == ChangeMode.NOOP);
        if (!changed.isEmpty()) {
            long splayNanos = changed.stream()
                    .mapToLong(spec -> spec.splay().toNanos())
                    .max()
                    .orElse(0);
            if (splayNanos > 0)
                Thread.sleep(Duration.ofNanos(ThreadLocalRandom.current().nextLong(splayNanos)));
            listener.changed(changed, writtenAt);
        }
        // Last, so that an agent which dies before the change mode fires it when it is back.
        storeDigests();
    }

    private void announceMissing() {
        var missing = new TreeSet<String>();
        files.forEach(file -> missing.addAll(file.dependencies().missing()));
        if (missing.isEmpty() || missing.equals(announced)) return;
        announced = missing;
        listener.missing(missing);
    }

    private void storeDigests() {
        var current = new TreeMap<String, String>();
        for (TemplateFile file : files) {
            String digest = file.digest();
            if (digest != null) current.put(file.spec().destPath(), digest);
        }
        if (current.equals(digests)) return;
        digests = current;
        listener.rendered(current);
    }

    /** Waits until a template is due. Returns false if none ever will be. */
    private boolean awaitDue() throws InterruptedException {
        while (!closed && files.stream().anyMatch(file -> file.dependencies().canChange())) {
            touched.drainPermits();
            Optional<Instant> due = files.stream()
                    .flatMap(file -> Stream.ofNullable(file.dueAt()))
                    .min(Instant::compareTo);
            if (due.isEmpty()) {
                touched.acquire();
            } else if (!due.get().isAfter(Instant.now())
                    || !touched.tryAcquire(
                            Duration.between(Instant.now(), due.get()).toNanos(), TimeUnit.NANOSECONDS)) {
                return true;
            }
        }
        return false;
    }
}
