package dev.caravan.state;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.model.JobKey;
import dev.caravan.model.job.ParameterizedJob;
import dev.caravan.model.version.JobSummary;
import dev.caravan.model.version.StoredJob;
import java.util.Collection;
import java.util.List;
import java.util.function.UnaryOperator;
import org.pcollections.TreePMap;

/**
 * The children that wait under their parents' {@code max_running}, in the order in which they were dispatched. It is an
 * index, and follows from the jobs alone.
 *
 * @param byParent each queue by its children's create indexes; none is empty
 */
public record DispatchQueues(TreePMap<JobKey, TreePMap<Long, JobKey>> byParent) {
    static final DispatchQueues EMPTY = new DispatchQueues(TreePMap.empty());

    public int length(JobKey parent) {
        return of(parent).size();
    }

    /** Oldest first. */
    public Collection<JobKey> waitingFor(JobKey parent) {
        return of(parent).values();
    }

    /** From 1; 0 for a job that is not queued. */
    public int positionOf(StoredJob child) {
        if (!child.isQueued()) return 0;
        return of(child.job().parentKey())
                .headMap(child.spec().createIndex(), true)
                .size();
    }

    /** Whether a parameterized job has fewer unfinished children outside its queue than it allows. */
    public static boolean hasRoom(State state, JobKey parent) {
        ParameterizedJob rules = state.jobs()
                .find(parent)
                .map(stored -> stored.job().parameterizedJob())
                .orElse(null);
        int limit = rules == null ? 0 : requireNonNullElse(rules.maxRunning(), 0);
        if (limit == 0) return true;
        JobSummary.Children children = state.summaries().at(parent).children();
        return children.pending()
                        + children.running()
                        - state.indexes().queues().length(parent)
                < limit;
    }

    DispatchQueues updated(List<Change<StoredJob>> jobs) {
        DispatchQueues result = this;
        for (Change<StoredJob> change : jobs) {
            StoredJob before = change.before();
            StoredJob after = change.after();
            if (before != null && before.isQueued())
                result = result.edit(before, queue -> queue.minus(before.spec().createIndex()));
            if (after != null && after.isQueued())
                result = result.edit(after, queue -> queue.plus(after.spec().createIndex(), after.key()));
        }
        return result;
    }

    private DispatchQueues edit(StoredJob child, UnaryOperator<TreePMap<Long, JobKey>> change) {
        JobKey parent = child.job().parentKey();
        TreePMap<Long, JobKey> queue = change.apply(of(parent));
        return new DispatchQueues(queue.isEmpty() ? byParent.minus(parent) : byParent.plus(parent, queue));
    }

    private TreePMap<Long, JobKey> of(JobKey parent) {
        return byParent.getOrDefault(parent, TreePMap.empty());
    }
}
