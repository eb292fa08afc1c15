package dev.caravan.node.artifact;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.caravan.linux.Account;
import dev.caravan.model.Durations;
import dev.caravan.model.job.Artifact;
import dev.caravan.node.config.NodeConfig;
import dev.caravan.node.environment.Environment;
import dev.caravan.node.files.AllocFolder;
import dev.caravan.node.files.Staging;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/**
 * Puts artifacts in a task's folder. Nothing of one gets there before all of it has arrived and passed its checks.
 *
 * @param user who owns the files of an artifact with {@code chown}; empty for the agent
 */
public record Artifacts(
        NodeConfig.Downloading limits, AllocFolder folder, String task, String user, Environment environment) {
    public void fetch(Artifact written) throws ArtifactException, InterruptedException {
        Artifact artifact = fill(written);
        try (Staging staging = Staging.in(requireNonNull(folder.root().getParent()))) {
            Path destination = destination(artifact.relativeDest());
            Source source = Source.parse(artifact.getterSource(), artifact.getterOptions());
            Path staged = within(timeout(source), new Download(artifact, source, limits, staging)::run);
            if (artifact.chown()) handOver(staged);
            folder.install(staged, destination);
        } catch (AccessDeniedException | IllegalArgumentException e) {
            throw failure(written, e, false);
        } catch (IOException e) {
            throw failure(written, e, true);
        }
    }

    /** It names the source as it is written, since a variable may bring in a secret. */
    private static ArtifactException failure(Artifact written, Exception cause, boolean recoverable) {
        return new ArtifactException(
                "failed to download artifact \"%s\": %s"
                        .formatted(
                                Source.withoutSecrets(written.getterSource()),
                                Source.withoutSecrets(requireNonNullElse(cause.getMessage(), cause.toString()))),
                recoverable,
                cause);
    }

    /** An absolute path that is not one of the allocation's starts at the task's folder, which is an exec task's root. */
    private Path destination(String written) throws IOException {
        Path path = folder.onHost(task, written);
        return folder.confine(path.startsWith(folder.root()) ? path : Path.of(folder.task(task) + written));
    }

    private Artifact fill(Artifact artifact) {
        return artifact.with()
                .getterSource(environment.fill(artifact.getterSource()))
                .relativeDest(environment.fill(artifact.relativeDest()))
                .getterOptions(fill(artifact.getterOptions()))
                .getterHeaders(fill(artifact.getterHeaders()))
                .build();
    }

    private Map<String, String> fill(Map<String, String> entries) {
        var filled = new TreeMap<String, String>();
        entries.forEach((name, value) -> filled.put(name, environment.fill(value)));
        return filled;
    }

    private Duration timeout(Source source) {
        return switch (source.kind()) {
            case HTTP -> limits.httpTimeout();
            case GIT -> limits.gitTimeout();
            case S3 -> limits.s3Timeout();
        };
    }

    /** Returns only once the work has stopped, so that its files can be deleted. */
    private static Path within(Duration timeout, Callable<Path> work) throws IOException, InterruptedException {
        try (ExecutorService thread = Executors.newVirtualThreadPerTaskExecutor()) {
            Future<Path> result = thread.submit(work);
            try {
                return timeout.isZero() ? result.get() : result.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
            } finally {
                result.cancel(true);
            }
        } catch (TimeoutException e) {
            throw new IOException("it took longer than this node's limit of " + Durations.format(timeout), e);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof IllegalArgumentException mistake) throw mistake;
            throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
        }
    }

    private void handOver(Path staged) throws IOException {
        if (user.isEmpty() || Account.currentUid() != 0) return;
        Account owner = Account.find(user)
                .orElseThrow(() ->
                        new IllegalArgumentException("chown needs the user \"" + user + "\", which this node lacks"));
        try (Stream<Path> tree = Files.walk(staged)) {
            for (Path path : tree.toList()) {
                Files.setAttribute(path, "unix:uid", owner.uid(), NOFOLLOW_LINKS);
                Files.setAttribute(path, "unix:gid", owner.gid(), NOFOLLOW_LINKS);
            }
        }
    }
}
