package dev.caravan.drivers.docker;

import dev.caravan.drivers.DriverException;
import dev.caravan.drivers.docker.engine.Engine;
import dev.caravan.drivers.docker.engine.EngineException;
import dev.caravan.drivers.docker.engine.Exchange;
import dev.caravan.drivers.docker.engine.Request;
import dev.caravan.model.Durations;
import dev.caravan.model.codec.Document;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gets the images that tasks need, and removes them some time after their last use. Safe for any thread. */
final class Images {
    private static final Logger LOG = LoggerFactory.getLogger(Images.class);
    private static final Duration FIRST_REPORT = Duration.ofSeconds(10);
    /** A task keeps only its latest events, so reports must not crowd out the rest. */
    private static final Duration REPORT_INTERVAL = Duration.ofMinutes(1);

    private final Engine engine;
    private final DockerSettings settings;
    /** For each image ID, the thread that waits to remove it. */
    private final Map<String, Thread> removals = new ConcurrentHashMap<>();

    Images(Engine engine, DockerSettings settings) {
        this.engine = engine;
        this.settings = settings;
    }

    /** Makes sure that the engine has the image. {@code local} is where an archive of it would be. */
    void provide(ImageSource source, Path local, Consumer<String> progress)
            throws DriverException, InterruptedException {
        boolean mayBeStale = source.forcePull() || source.name().isLatest();
        try {
            if (keep(source.name()) && !mayBeStale) return;
            if (source.archive().isEmpty()) pull(source, progress);
            else load(source, local);
            if (!keep(source.name())) throw new IOException("the engine has no image of that name afterwards");
        } catch (IOException e) {
            throw failure(source.archive().isEmpty() ? "pull" : "load", source.name(), e);
        }
    }

    /** Pulls an image of the operator's if the engine lacks it. */
    void provideInfra(ImageName name) throws DriverException, InterruptedException {
        Duration timeout = settings.pulling().infraTimeout();
        provide(new ImageSource(name, "", false, Login.NONE, true, timeout), Path.of(""), _ -> {});
    }

    /** A container of this image has gone. The engine itself refuses to remove an image that another one uses. */
    void release(String imageId) {
        if (!settings.cleanup().images() || imageId.isEmpty()) return;
        Thread removal = Thread.ofVirtual().name("image-removal").unstarted(() -> removeLater(imageId));
        Thread earlier = removals.put(imageId, removal);
        if (earlier != null) earlier.interrupt();
        removal.start();
    }

    /** Calls off the image's removal. False if the engine does not have it. */
    private boolean keep(ImageName name) throws IOException {
        Optional<Document> image = engine.find(Request.get("images", name.toString(), "json"));
        image.map(found -> removals.remove(found.at("Id").text())).ifPresent(Thread::interrupt);
        return image.isPresent();
    }

    private void removeLater(String imageId) {
        try {
            Thread.sleep(settings.cleanup().imageDelay());
            if (removals.remove(imageId, Thread.currentThread())) engine.call(Request.delete("images", imageId));
        } catch (IOException e) {
            LOG.debug("image {} stays: {}", imageId, e.getMessage());
        } catch (InterruptedException _) {
            // It is wanted again.
        }
    }

    private void pull(ImageSource source, Consumer<String> progress) throws IOException, InterruptedException {
        Request request = Request.post("images", "create")
                .query("fromImage", source.name().repository())
                .query("tag", source.name().version())
                .header("X-Registry-Auth", login(source).header());
        progress.accept("Downloading image");
        Duration timeout = source.timeout().isZero() ? settings.pulling().timeout() : source.timeout();
        Instant deadline = Instant.now().plus(timeout);
        Instant nextReport = Instant.now().plus(FIRST_REPORT);
        var layers = new PullProgress();
        try (Exchange pull = engine.stream(request, patience(deadline))) {
            for (var next = pull.nextMessage(patience(deadline));
                    next.isPresent();
                    next = pull.nextMessage(patience(deadline))) {
                layers.note(next.get());
                if (Instant.now().isBefore(nextReport)) continue;
                progress.accept(layers.summary());
                nextReport = Instant.now().plus(REPORT_INTERVAL);
            }
        } catch (IOException e) {
            if (Instant.now().isBefore(deadline)) throw e;
            throw new IOException("it took longer than the timeout of " + Durations.format(timeout), e);
        }
    }

    private Duration patience(Instant deadline) {
        Duration left = Duration.between(Instant.now(), deadline).plusMillis(1);
        return Collections.min(List.of(left, settings.pulling().silence()));
    }

    private Login login(ImageSource source) throws IOException, InterruptedException {
        if (!source.login().isEmpty()) return source.login();
        try {
            return settings.logins().find(source.name().registry());
        } catch (IOException e) {
            if (!source.softFail()) throw e;
            LOG.warn("pulling {} with no credentials: {}", source.name(), e.getMessage());
            return Login.NONE;
        }
    }

    private void load(ImageSource source, Path local) throws IOException, DriverException {
        Path archive = Volumes.realPath(Path.of(local + "/" + source.archive()));
        if (!archive.startsWith(local.resolve("../..").normalize()) || !Files.isRegularFile(archive)) {
            throw DriverException.permanent("\"load\" names " + source.archive() + ", which is no file in local/");
        }
        Duration timeout = settings.pulling().timeout();
        try (Exchange load = engine.stream(Request.post("images", "load").body(archive), timeout)) {
            for (var next = load.nextMessage(timeout); next.isPresent(); next = load.nextMessage(timeout)) {
                LOG.trace("loading {}: {}", archive, next.get().at("stream").text());
            }
        }
    }

    private static DriverException failure(String verb, ImageName name, IOException cause) throws InterruptedException {
        if (Thread.interrupted()) throw new InterruptedException();
        String message = "Failed to " + verb + " `" + name + "`: " + cause.getMessage();
        return cause instanceof EngineException refusal && refusal.isLasting()
                ? DriverException.permanent(message, cause)
                : DriverException.recoverable(message, cause);
    }
}
