package dev.caravan.cluster;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.ratis.server.RaftServer;
import org.jspecify.annotations.Nullable;

/** Turns Ratis's events, which come on several threads and under its locks, into orderly notices to the applier. */
final class Leadership implements AutoCloseable {
    private final LogApplier applier;
    private final Proposer proposer;
    private final ExecutorService notices = Executors.newSingleThreadExecutor(
            Thread.ofVirtual().name("raft-notices").factory());
    private volatile @Nullable Thread noticeThread;
    private boolean stopped;

    Leadership(LogApplier applier, Proposer proposer) {
        this.applier = applier;
        this.proposer = proposer;
    }

    synchronized void ready(RaftServer.Division division) {
        if (stopped || proposer.isLeading() || !division.getInfo().isLeader()) return;
        proposer.start(division.getRaftServer());
        tell(applier::leaderReady);
    }

    void lost() {
        resign("leadership lost while committing log");
    }

    synchronized void failed(Throwable cause) {
        if (stopped) return;
        stopped = true;
        resign("the Raft log has failed: " + cause.getMessage());
        tell(() -> applier.failed(cause));
    }

    synchronized void stopping() {
        stopped = true;
        resign("the server is shutting down");
    }

    /** Waits for the notices so far, unless one of them is the caller. */
    @Override
    public void close() {
        stopping();
        if (Thread.currentThread().equals(noticeThread)) notices.shutdown();
        else notices.close();
    }

    private synchronized void resign(String reason) {
        if (!proposer.isLeading()) return;
        // Not in line with the notices, since one of those may be waiting for a command.
        Thread.startVirtualThread(proposer.stop(reason));
        tell(applier::leadershipLost);
    }

    private void tell(Runnable notice) {
        notices.execute(() -> {
            noticeThread = Thread.currentThread();
            notice.run();
        });
    }
}
