package dev.caravan.node.template;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.model.session.Answer;
import dev.caravan.model.session.Query;
import dev.caravan.text.Utf8;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What one template's latest rendering read, and the subscriptions that tell when any of it changes. */
final class Dependencies {
    private final TemplateSite site;
    private final Predicate<Path> isYetToBeRendered;
    private final Runnable onChange;
    private final Set<Query> subscribed = new HashSet<>();
    private final Set<Query> used = new HashSet<>();
    private final Set<Source<?>> subscribedSources = new HashSet<>();
    private final Set<Source<?>> usedSources = new HashSet<>();
    private final Map<Path, Runnable> watchedFolders = new HashMap<>();
    private final Set<String> missing = new TreeSet<>();
    private boolean unanswered;
    private @Nullable String failure;

    /** {@code isYetToBeRendered} tells the files that the task's other templates have still to write. */
    Dependencies(TemplateSite site, Predicate<Path> isYetToBeRendered, Runnable onChange) {
        this.isYetToBeRendered = isYetToBeRendered;
        this.site = site;
        this.onChange = onChange;
    }

    void beginRendering() {
        used.clear();
        usedSources.clear();
        missing.clear();
        unanswered = false;
        failure = null;
    }

    /** Null if the server has yet to answer. The rendering goes on, to find what else it needs, but does not count. */
    <A extends Answer> @Nullable A ask(Query query, Class<A> type) {
        used.add(query);
        subscribed.add(query);
        Answer answer = site.watches().subscribe(query, onChange);
        if (answer instanceof Answer.Withheld(String reason)) {
            lack((query instanceof Query.VariableAt at
                            ? "nomad.var.block(" + at.path() + "@" + at.namespace() + ")"
                            : "services")
                    + ": " + reason);
            return null;
        }
        unanswered |= answer == null;
        return type.cast(answer);
    }

    /** Null if it cannot be had yet, which holds the rendering back in the same way. */
    <T> @Nullable T ask(Source<T> source) {
        usedSources.add(source);
        subscribedSources.add(source);
        switch (source.subscribe(onChange)) {
            case Source.Found<T>(T value) -> {
                return value;
            }
            case Source.Pending<T> _ -> unanswered = true;
            case Source.Missing<T>(String description) -> lack(description);
            case Source.Failed<T>(String reason) -> failure = reason;
        }
        return null;
    }

    /** As {@link #ask(Source)}, but one that cannot be had holds nothing back. */
    <T> @Nullable T askIfPossible(Source<T> source) {
        usedSources.add(source);
        subscribedSources.add(source);
        Source.Reading<T> reading = source.subscribe(onChange);
        unanswered |= reading instanceof Source.Pending;
        return reading instanceof Source.Found<T>(T value) ? value : null;
    }

    /** Fails if the rendering read a source that is given up. */
    void checkSources() throws TemplateFailure {
        if (failure != null) throw new TemplateFailure(failure);
    }

    String readFile(String name) throws IOException {
        Path real = site.source(name);
        watchedFolders.computeIfAbsent(
                requireNonNullElse(real.getParent(), real),
                folder -> site.changes().subscribe(folder, onChange));
        if (!isYetToBeRendered.test(real)) return Utf8.decode(TemplateSite.read(real));
        lack("file(" + name + ")");
        return "";
    }

    /** Notes something that must exist before the rendering counts. */
    void lack(String description) {
        missing.add(description);
    }

    Set<String> missing() {
        return missing;
    }

    boolean areComplete() {
        return !unanswered && missing.isEmpty();
    }

    boolean canChange() {
        return !subscribed.isEmpty() || !subscribedSources.isEmpty() || !watchedFolders.isEmpty();
    }

    /** Stops watching what a complete rendering no longer read. */
    void dropUnused() {
        for (Query query : subscribed) {
            if (!used.contains(query)) site.watches().unsubscribe(query, onChange);
        }
        subscribed.retainAll(used);
        for (Source<?> source : subscribedSources) {
            if (!usedSources.contains(source)) source.unsubscribe(onChange);
        }
        subscribedSources.retainAll(usedSources);
    }

    void close() {
        used.clear();
        usedSources.clear();
        dropUnused();
        watchedFolders.values().forEach(Runnable::run);
        watchedFolders.clear();
    }
}
