package dev.caravan.cluster;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.RaftConfigurationProto;
import org.apache.ratis.proto.RaftProtos.RoleInfoProto;
import org.apache.ratis.proto.RaftProtos.StateMachineLogEntryProto;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.StateMachineStorage;
import org.apache.ratis.statemachine.TransactionContext;
import org.apache.ratis.statemachine.impl.BaseStateMachine;
import org.apache.ratis.util.LifeCycle;
import org.jspecify.annotations.Nullable;

/** Ratis's view of a {@link LogApplier}. */
final class Machine extends BaseStateMachine {
    private final LogApplier applier;
    private final Compactor compactor;
    private final Proposer proposer;
    private final Leadership leadership;
    private final Entries entries = new Entries();
    private volatile @Nullable Path configurationFile;

    Machine(LogApplier applier, Compactor compactor, Proposer proposer, Leadership leadership) {
        this.applier = applier;
        this.compactor = compactor;
        this.proposer = proposer;
        this.leadership = leadership;
    }

    @Override
    public void initialize(RaftServer server, RaftGroupId group, RaftStorage storage) throws IOException {
        super.initialize(server, group, storage);
        configurationFile = storage.getStorageDir().getCurrentDir().toPath().resolve("raft-meta.conf");
        getLifeCycle().startAndTransition(this::restore, IOException.class);
    }

    /** Ratis is about to replace the snapshot folder with what the leader sent. */
    @Override
    public void pause() {
        try {
            compactor.snapshots().syncReceived();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        compactor.pause();
        if (getLifeCycle().compareAndTransition(LifeCycle.State.RUNNING, LifeCycle.State.PAUSING)) {
            getLifeCycle().transition(LifeCycle.State.PAUSED);
        }
    }

    @Override
    public void reinitialize() throws IOException {
        try {
            compactor.snapshots().adoptReceived();
            getLifeCycle().startAndTransition(this::restore, IOException.class);
            compactor.resume();
        } catch (IOException | RuntimeException e) {
            leadership.failed(e);
            throw e;
        }
    }

    private void restore() throws IOException {
        Optional<SnapshotFile> latest = compactor.snapshots().latest();
        if (latest.isEmpty()) return;
        entries.reset();
        latest.get().readInto(applier);
        setLastAppliedTermIndex(
                TermIndex.valueOf(latest.get().term(), latest.get().index()));
    }

    @Override
    public CompletableFuture<Message> applyTransaction(TransactionContext transaction) {
        LogEntryProto entry = transaction.getLogEntry();
        StateMachineLogEntryProto content = entry.getStateMachineLogEntry();
        List<Proposer.Proposal> proposals = proposer.committed(content);
        try {
            List<byte[]> commands = entries.unpack(content.getLogData().asReadOnlyByteBuffer(), entry.getTerm());
            apply(commands.iterator(), proposals);
            updateLastAppliedTermIndex(entry.getTerm(), entry.getIndex());
            compactor.count(content.getLogData().size(), commands.size());
            if (!entries.isMidCommand())
                compactor.compactIfDue(entry.getTerm(), entry.getIndex(), applier, this::purge);
            return CompletableFuture.completedFuture(Message.EMPTY);
        } catch (RuntimeException | Error e) {
            leadership.failed(e);
            proposals.forEach(proposal -> proposal.result().completeExceptionally(e));
            throw e;
        }
    }

    private void apply(Iterator<byte[]> commands, List<Proposer.Proposal> proposals) {
        for (Proposer.Proposal proposal : proposals) {
            if (proposal.command() == null) proposal.result().complete(true);
            else if (commands.hasNext()) proposal.result().complete(applier.apply(commands.next()));
            else
                proposal.result().completeExceptionally(new NotLeaderException("leadership lost while committing log"));
        }
        commands.forEachRemaining(applier::apply);
    }

    private void purge(long index) {
        RaftServer.Division division = division();
        boolean hasFollowers = division.getRaftConf().getAllPeers().size() > 1;
        var _ = division.getRaftLog().purge(hasFollowers ? index - compactor.trailingEntries() : index);
    }

    @Override
    public StateMachineStorage getStateMachineStorage() {
        return compactor.snapshots();
    }

    /** Ratis only logs that it could not store this, and would go on to compact away the log's copy too. */
    @Override
    public void notifyConfigurationChanged(long term, long index, RaftConfigurationProto configuration) {
        Path file = configurationFile;
        if (file != null && Files.exists(file) && file.toFile().length() == 0)
            leadership.failed(new IOException("cannot write " + file + ", as on a full disk"));
    }

    @Override
    public void notifyLeaderReady() {
        leadership.ready(division());
    }

    @Override
    public void notifyNotLeader(Collection<TransactionContext> pending) {
        leadership.lost();
    }

    @Override
    public void notifyLogFailed(Throwable cause, @Nullable LogEntryProto entry) {
        leadership.failed(cause);
    }

    @Override
    public void notifyServerShutdown(RoleInfoProto role, boolean allServers) {
        leadership.failed(new IOException("Raft has shut down"));
    }

    /** For a start that failed, whose shutdown is no further failure. */
    void abandon() {
        leadership.stopping();
    }

    @Override
    public void close() {
        compactor.pause();
    }

    private RaftServer.Division division() {
        try {
            return getServer().join().getDivision(getGroupId());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
