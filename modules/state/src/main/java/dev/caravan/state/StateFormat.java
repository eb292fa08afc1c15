package dev.caravan.state;

import dev.caravan.model.Id;
import dev.caravan.model.acl.AclPolicy;
import dev.caravan.model.acl.AclRole;
import dev.caravan.model.acl.AclToken;
import dev.caravan.model.acl.AuthMethod;
import dev.caravan.model.acl.BindingRule;
import dev.caravan.model.acl.OneTimeToken;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.AllocationBuilder;
import dev.caravan.model.codec.BinaryCodec;
import dev.caravan.model.codec.CodecException;
import dev.caravan.model.codec.WireNames;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.job.JobType;
import dev.caravan.model.namespace.Namespace;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodePool;
import dev.caravan.model.quota.QuotaSpec;
import dev.caravan.model.service.ServiceRegistration;
import dev.caravan.model.version.JobSummary;
import dev.caravan.model.version.StoredJob;
import dev.caravan.model.volume.DynamicVolume;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * How proposals and the state are stored. Both begin with the format's version, so that a server refuses what a newer
 * one wrote instead of misreading it.
 */
public final class StateFormat {
    public static final int VERSION = 1;

    private record Header(int formatVersion, long index) {}

    private record TableHeader(int rows, long index, long deleteIndex) {}

    private record AclHeader(long bootstrapIndex) {}

    private StateFormat() {}

    /** Builds one entry of the log from any number of proposals. */
    public static final class EntryWriter {
        private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        private final BinaryCodec.Writer writer = BinaryCodec.writer(bytes);

        /** @param base the state to which the first proposal applies */
        public EntryWriter(State base) {
            writer.write(Header.class, new Header(VERSION, base.index()));
        }

        public void add(Proposal proposal) {
            writer.write(Proposal.class, proposal);
        }

        /** Short by what is still buffered. */
        public int sizeInBytes() {
            return bytes.size();
        }

        public byte[] finish() {
            writer.close();
            return bytes.toByteArray();
        }
    }

    /**
     * Applies an entry of the log. One that a deposed leader built on commands that never committed does not follow this
     * state, and is passed over whole.
     */
    public static List<Applied> applyEntry(State state, byte[] entry) {
        try (BinaryCodec.Reader reader = BinaryCodec.reader(new ByteArrayInputStream(entry))) {
            if (readHeader(reader, "log entry").index() != state.index()) return List.of();
            List<Applied> steps = new ArrayList<>();
            while (reader.hasNext()) {
                steps.add((steps.isEmpty() ? state : steps.getLast().state()).apply(reader.read(Proposal.class)));
            }
            return steps;
        }
    }

    public static void writeSnapshot(State state, OutputStream out) {
        try (BinaryCodec.Writer writer = BinaryCodec.writer(out)) {
            writer.write(Header.class, new Header(VERSION, state.index()));
            writer.write(Settings.class, state.settings());
            write(writer, Namespace.class, state.namespaces());
            write(writer, NodePool.class, state.nodePools());
            write(writer, Node.class, state.nodes());
            write(writer, StoredJob.class, state.jobs());
            write(writer, JobSummary.class, state.summaries());
            write(writer, Evaluation.class, state.evaluations());
            write(writer, Allocation.class, state.allocations());
            write(writer, Deployment.class, state.deployments());
            write(writer, ServiceRegistration.class, state.services());
            write(writer, StoredVariable.class, state.variables());
            write(writer, DynamicVolume.class, state.volumes());
            writeAcl(writer, state.acl());
            write(writer, QuotaSpec.class, state.quotas());
        }
    }

    public static State readSnapshot(InputStream in) {
        try (BinaryCodec.Reader reader = BinaryCodec.reader(in).refusingGaps()) {
            long index = readHeader(reader, "snapshot").index();
            Settings settings = reader.read(Settings.class);
            var namespaces = read(reader, Namespace.class, Namespace::name, row -> row);
            var pools = read(reader, NodePool.class, NodePool::name, row -> row);
            var nodes = read(reader, Table.byId(), Node.class, Node::id, row -> row);
            var jobs = read(reader, StoredJob.class, StoredJob::key, StateFormat::checked);
            var summaries = read(reader, JobSummary.class, JobSummary::key, row -> row);
            var evaluations = read(reader, Table.byId(), Evaluation.class, Evaluation::id, row -> row);
            var allocations =
                    read(reader, Table.byId(), Allocation.class, Allocation::id, row -> sharingWithNode(row, nodes));
            var deployments = read(reader, Table.byId(), Deployment.class, Deployment::id, row -> row);
            var services = read(reader, ServiceRegistration.class, ServiceKey::of, row -> row);
            var variables = read(reader, StoredVariable.class, StoredVariable::key, row -> row);
            var volumes = read(reader, DynamicVolume.class, DynamicVolume::key, StateFormat::checked);
            AclTables acl = reader.hasNext() ? readAcl(reader) : AclTables.EMPTY;
            Table<String, QuotaSpec> quotas =
                    reader.hasNext() ? read(reader, QuotaSpec.class, QuotaSpec::name, row -> row) : Table.empty();
            return new State(
                    index,
                    settings,
                    namespaces,
                    pools,
                    nodes,
                    jobs,
                    summaries,
                    evaluations,
                    allocations,
                    deployments,
                    services,
                    variables,
                    volumes,
                    quotas,
                    acl,
                    Indexes.EMPTY.updated(
                            created(jobs), created(allocations), created(evaluations), created(deployments)));
        } catch (CodecException e) {
            throw new IllegalStateException("a snapshot is damaged: " + e.getMessage(), e);
        }
    }

    private static StoredJob checked(StoredJob job) {
        if (job.versions().isEmpty()
                || WireNames.parse(JobType.class, job.job().type()).isEmpty())
            throw new IllegalStateException("a snapshot is damaged: a job has no version, or no known type");
        return job;
    }

    private static DynamicVolume checked(DynamicVolume volume) {
        if (volume.id() == null || volume.nodeId() == null)
            throw new IllegalStateException("a snapshot is damaged: a volume has no ID, or no node");
        return volume;
    }

    private static void writeAcl(BinaryCodec.Writer writer, AclTables acl) {
        writer.write(AclHeader.class, new AclHeader(acl.bootstrapIndex()));
        write(writer, AclPolicy.class, acl.policies());
        write(writer, AclRole.class, acl.roles());
        write(writer, AclToken.class, acl.tokens());
        write(writer, OneTimeToken.class, acl.oneTimeTokens());
        write(writer, AuthMethod.class, acl.authMethods());
        write(writer, BindingRule.class, acl.bindingRules());
    }

    private static AclTables readAcl(BinaryCodec.Reader reader) {
        long bootstrapIndex = reader.read(AclHeader.class).bootstrapIndex();
        var policies = read(reader, AclPolicy.class, AclPolicy::name, row -> row);
        var roles = read(reader, AclRole.class, AclRole::id, row -> row);
        var tokens = read(reader, AclToken.class, AclToken::accessorId, row -> row);
        var oneTimeTokens = read(reader, OneTimeToken.class, OneTimeToken::oneTimeSecretId, row -> row);
        var methods = read(reader, AuthMethod.class, AuthMethod::name, row -> row);
        var rules = read(reader, BindingRule.class, BindingRule::id, row -> row);
        return new AclTables(
                policies,
                roles,
                tokens,
                oneTimeTokens,
                methods,
                rules,
                bootstrapIndex,
                AclTables.indexSecrets(AclTables.EMPTY.accessorBySecret(), created(tokens)));
    }

    private static Header readHeader(BinaryCodec.Reader reader, String what) {
        Header header = reader.read(Header.class);
        if (header.formatVersion() != VERSION) {
            throw new IllegalStateException(
                    "a %s has format version %d, and this Caravan reads version %d: run a newer Caravan"
                            .formatted(what, header.formatVersion(), VERSION));
        }
        return header;
    }

    private static <V> void write(BinaryCodec.Writer writer, Class<V> type, Table<?, V> table) {
        writer.write(TableHeader.class, new TableHeader(table.size(), table.index(), table.deleteIndex()));
        for (V row : table.rows().values()) writer.write(type, row);
    }

    private static <K extends Comparable<K>, V> Table<K, V> read(
            BinaryCodec.Reader reader, Class<V> type, Function<V, K> key, UnaryOperator<V> compact) {
        return read(reader, Table.<K, V>empty(), type, key, compact);
    }

    private static <K extends Comparable<K>, V> Table<K, V> read(
            BinaryCodec.Reader reader, Table<K, V> empty, Class<V> type, Function<V, K> key, UnaryOperator<V> compact) {
        TableHeader header = reader.read(TableHeader.class);
        List<V> rows = new ArrayList<>();
        for (int i = 0; i < header.rows(); i++) rows.add(compact.apply(reader.read(type)));
        Rows<K, V> byKey = empty.holding(rows, key).rows();
        if (byKey.size() != rows.size()) {
            throw new IllegalStateException(
                    "a snapshot is damaged: two rows of %s have the same key".formatted(type.getSimpleName()));
        }
        return new Table<>(byKey, header.index(), header.deleteIndex());
    }

    /** Keeps a restored allocation as small as a placed one, which holds no copies of these. */
    private static Allocation sharingWithNode(Allocation allocation, Table<Id, Node> nodes) {
        AllocationBuilder compact = allocation.with();
        Node node = nodes.get(allocation.nodeId());
        if (node != null) compact.nodeId(node.id());
        if (node != null && node.profile().name().equals(allocation.nodeName())) {
            compact.nodeName(node.profile().name());
        }
        Instant created = allocation.origin().createTime();
        if (created.equals(allocation.modifyTime())) compact.modifyTime(created);
        return compact.build();
    }

    private static <V> List<Change<V>> created(Table<?, V> table) {
        return table.all().map(row -> new Change<>(null, row)).toList();
    }
}
