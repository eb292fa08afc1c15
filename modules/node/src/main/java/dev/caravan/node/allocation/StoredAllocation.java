package dev.caravan.node.allocation;

import dev.caravan.model.view.AllocationView;
import dev.caravan.model.view.JobView;
import dev.caravan.node.lifecycle.GroupProgress;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a node's journal says of one allocation, for an operator to read. It holds no token. */
public record StoredAllocation(
        AllocationView alloc, @Nullable GroupProgress progress) {
    /** By their IDs. */
    public static Map<String, StoredAllocation> allIn(Path stateFolder) throws IOException {
        Map<String, StoredAllocation> found = new TreeMap<>();
        for (Journal journal : Journal.readAll(Journal.folderIn(stateFolder))) {
            GroupProgress progress = journal.latest(Journal.Entry.Progressed.class)
                    .findAny()
                    .map(Journal.Entry.Progressed::progress)
                    .orElse(null);
            journal.latest(Journal.Entry.Assigned.class)
                    .map(Journal.Entry.Assigned::allocation)
                    .forEach(each -> found.put(
                            each.id().toString(),
                            new StoredAllocation(AllocationView.of(each, JobView.of(each.spec(), null)), progress)));
        }
        return found;
    }
}
