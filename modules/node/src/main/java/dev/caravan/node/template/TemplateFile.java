package dev.caravan.node.template;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.caravan.model.Digest;
import dev.caravan.model.job.Template;
import dev.caravan.node.files.AllocFolder;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One template and the file that it is rendered to. The task's template thread owns it, but for {@link #touch}. */
final class TemplateFile {
    private static final int DEFAULT_MAX_WAIT_FACTOR = 4;

    private final Template spec;
    private final TemplateSite site;
    private final Runnable wake;
    private final Dependencies dependencies;
    private @Nullable Renderer renderer;
    private @Nullable String digest;
    private boolean rendered;
    private boolean current;
    private @Nullable Instant firstTouch = Instant.EPOCH;
    private Instant lastTouch = Instant.EPOCH;

    /** {@code digest} is that of the rendering which the task already has, if any. */
    TemplateFile(
            Template spec,
            TemplateSite site,
            @Nullable String digest,
            Predicate<Path> isYetToBeRendered,
            Runnable wake) {
        this.spec = spec;
        this.site = site;
        this.digest = digest;
        this.wake = wake;
        dependencies = new Dependencies(site, isYetToBeRendered, this::touch);
    }

    Template spec() {
        return spec;
    }

    Dependencies dependencies() {
        return dependencies;
    }

    @Nullable
    String digest() {
        return digest;
    }

    boolean isRendered() {
        return rendered;
    }

    /** Whether the file holds all that is known of what it reads. May be called on any thread. */
    synchronized boolean isCurrent() {
        return current && firstTouch == null;
    }

    boolean writesTo(Path real) {
        try {
            return site.destination(spec.destPath()).equals(real);
        } catch (IOException | InvalidPathException _) {
            return false;
        }
    }

    /** When to render next: after a quiet {@code wait.min}, but within {@code wait.max}. Null if nothing changed. */
    synchronized @Nullable Instant dueAt() {
        if (firstTouch == null || !rendered) return firstTouch;
        Template.Wait wait =
                requireNonNullElse(spec.waitConfig(), site.settings().defaultWait());
        Template.Wait bounds = site.settings().waitBounds();
        Duration min = Collections.max(List.of(
                requireNonNullElse(wait.min(), Duration.ZERO), requireNonNullElse(bounds.min(), Duration.ZERO)));
        Duration wanted = wait.max();
        Duration max = wanted != null && wanted.isPositive() ? wanted : min.multipliedBy(DEFAULT_MAX_WAIT_FACTOR);
        Duration bound = bounds.max();
        if (bound != null && bound.isPositive() && bound.compareTo(max) < 0) max = bound;
        return Collections.min(List.of(lastTouch.plus(min), firstTouch.plus(max)));
    }

    /** Renders, and writes the file if need be. Returns whether the bytes differ from an earlier rendering's. */
    boolean render() throws TemplateFailure {
        synchronized (this) {
            firstTouch = null;
            current = false;
        }
        boolean changed = renderNow();
        synchronized (this) {
            current = spec.once() || dependencies.areComplete();
        }
        return changed;
    }

    private boolean renderNow() throws TemplateFailure {
        if (rendered && spec.once()) return false;
        try {
            Path destination = site.destination(spec.destPath());
            if (spec.once() && digest != null && Files.exists(destination)) {
                rendered = true;
                return false;
            }
            if (renderer == null) {
                var syntax =
                        new Renderer.Syntax(spec.destPath(), spec.leftDelim(), spec.rightDelim(), spec.errMissingKey());
                renderer = new Renderer(text(), syntax, site, dependencies);
            }
            byte[] content = renderer.render();
            return content != null && store(destination, content);
        } catch (IOException | InvalidPathException e) {
            throw new TemplateFailure("destination " + spec.destPath() + ": " + describe(e), e);
        }
    }

    void touch() {
        synchronized (this) {
            lastTouch = Instant.now();
            if (firstTouch == null) firstTouch = lastTouch;
        }
        wake.run();
    }

    static String describe(Exception e) {
        return switch (e) {
            case NoSuchFileException _ -> "no such file or directory";
            case FileSystemException failure -> requireNonNullElse(failure.getReason(), "permission denied");
            default -> String.valueOf(e.getMessage());
        };
    }

    private boolean store(Path destination, byte[] content) throws IOException {
        String earlier = digest;
        String latest = digestOf(content);
        if (!latest.equals(earlier) || !Files.exists(destination)) {
            int mode = Integer.parseInt(spec.perms().isEmpty() ? "644" : spec.perms(), 8);
            AllocFolder.write(destination, content, new AllocFolder.Ownership(mode, spec.uid(), spec.gid()));
        }
        digest = latest;
        rendered = true;
        if (spec.once()) dependencies.close();
        else dependencies.dropUnused();
        return earlier != null && !earlier.equals(latest);
    }

    private String text() throws TemplateFailure {
        if (!spec.embeddedTmpl().isEmpty() || spec.sourcePath().isEmpty()) return spec.embeddedTmpl();
        try {
            return new String(TemplateSite.read(site.source(site.environment().fill(spec.sourcePath()))), UTF_8);
        } catch (IOException | InvalidPathException e) {
            throw new TemplateFailure("source " + spec.sourcePath() + ": " + describe(e), e);
        }
    }

    private static String digestOf(byte[] content) {
        return HexFormat.of().formatHex(Digest.sha256(content));
    }
}
