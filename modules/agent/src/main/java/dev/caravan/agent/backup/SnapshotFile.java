package dev.caravan.agent.backup;

import dev.caravan.api.alloc.AllocationRoutes;
import dev.caravan.api.query.RecordView;
import dev.caravan.filter.Filter;
import dev.caravan.filter.FilterException;
import dev.caravan.model.acl.AclPolicy;
import dev.caravan.model.acl.AclRole;
import dev.caravan.model.acl.AclToken;
import dev.caravan.model.acl.AuthMethod;
import dev.caravan.model.acl.BindingRule;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.codec.BinaryCodec;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.namespace.Namespace;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodePool;
import dev.caravan.model.service.ServiceRegistration;
import dev.caravan.model.version.JobSummary;
import dev.caravan.model.version.StoredJob;
import dev.caravan.model.view.JobView;
import dev.caravan.model.volume.DynamicVolume;
import dev.caravan.state.AclTables;
import dev.caravan.state.State;
import dev.caravan.state.StoredVariable;
import dev.caravan.state.Table;
import dev.caravan.state.backup.Backup;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** A saved snapshot, opened with no agent, as the CLI shows it. */
public final class SnapshotFile {
    /** @param sum the bytes that the rows take when stored, before compression */
    public record Stat(String name, int count, long sum) {}

    public record Meta(String id, long index, long term, long size, int version) {}

    private record Section<T>(String name, Class<T> type, Table<?, T> table, Function<T, ?> view) {
        Stat stat() {
            long[] bytes = {0};
            OutputStream counter = new OutputStream() {
                @Override
                public void write(int b) {
                    bytes[0]++;
                }

                @Override
                public void write(byte[] written, int offset, int length) {
                    bytes[0] += length;
                }
            };
            try (BinaryCodec.Writer writer = BinaryCodec.writer(counter)) {
                table.all().forEach(row -> writer.write(type, row));
            }
            return new Stat(name, table.size(), bytes[0]);
        }

        Stream<?> rows() {
            return table.all().map(view);
        }
    }

    private final Backup backup;

    /** @throws IOException with the reason, if it cannot be restored */
    public SnapshotFile(byte[] archive) throws IOException {
        backup = Backup.read(archive);
    }

    public Meta meta() {
        Backup.Meta meta = backup.meta();
        return new Meta(meta.id(), meta.index(), meta.term(), meta.size(), meta.version());
    }

    public Instant created() {
        return backup.meta().created();
    }

    /** The largest first. */
    public List<Stat> stats() {
        return sections().stream()
                .filter(section -> section.table.size() > 0)
                .map(Section::stat)
                .sorted(Comparator.comparingLong(Stat::sum).reversed())
                .toList();
    }

    /**
     * The rows of each kind, as the API shows them. Keys, secrets and the values of variables are left out.
     *
     * @param expression a filter, which no row passes that lacks a field that it names; or empty
     * @throws FilterException if it is not one
     */
    public Map<String, Stream<?>> rows(String expression) {
        Filter filter = expression.isEmpty() ? null : Filter.compile(expression);
        Map<String, Stream<?>> rows = new TreeMap<>();
        sections()
                .forEach(section ->
                        rows.put(section.name, section.rows().filter(row -> filter == null || passes(filter, row))));
        return rows;
    }

    public byte[] redacted() throws IOException {
        return backup.redacted();
    }

    private static boolean passes(Filter filter, Object row) {
        try {
            return filter.matches(row, RecordView::of);
        } catch (FilterException _) {
            return false;
        }
    }

    private List<Section<?>> sections() {
        State state = backup.state();
        AclTables acl = state.acl();
        return List.of(
                new Section<>("Namespaces", Namespace.class, state.namespaces(), row -> row),
                new Section<>("NodePools", NodePool.class, state.nodePools(), row -> row),
                new Section<>("Nodes", Node.class, state.nodes(), row -> row),
                new Section<>("Jobs", StoredJob.class, state.jobs(), JobView::of),
                new Section<>("JobSummaries", JobSummary.class, state.summaries(), row -> row),
                new Section<>("Evals", Evaluation.class, state.evaluations(), row -> row),
                new Section<>(
                        "Allocs", Allocation.class, state.allocations(), row -> AllocationRoutes.whole(state, row)),
                new Section<>("Deployments", Deployment.class, state.deployments(), row -> row),
                new Section<>("Services", ServiceRegistration.class, state.services(), row -> row),
                new Section<>(
                        "Variables",
                        StoredVariable.class,
                        state.variables(),
                        row -> row.metadata().withLock(null)),
                new Section<>("HostVolumes", DynamicVolume.class, state.volumes(), row -> row),
                new Section<>("ACLPolicies", AclPolicy.class, acl.policies(), row -> row),
                new Section<>("ACLTokens", AclToken.class, acl.tokens(), AclToken::withoutSecret),
                new Section<>("ACLRoles", AclRole.class, acl.roles(), row -> row),
                new Section<>("ACLAuthMethods", AuthMethod.class, acl.authMethods(), AuthMethod::redacted),
                new Section<>("ACLBindingRules", BindingRule.class, acl.bindingRules(), row -> row));
    }
}
