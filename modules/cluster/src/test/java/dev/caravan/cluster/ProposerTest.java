package dev.caravan.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Proxy;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.RaftServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ProposerTest {
    /** Ratis holds its lock while it steps down, so a submission at that moment waits until we have been told. */
    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void leadershipCanEndWhileRatisKeepsASubmissionWaiting() throws Exception {
        var submitted = new CountDownLatch(1);
        var steppedDown = new CountDownLatch(1);
        var ratis = (RaftServer) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {RaftServer.class}, (_, method, _) -> {
                    if (method.getName().equals("getId")) return RaftPeerId.valueOf("self");
                    submitted.countDown();
                    steppedDown.await();
                    return new CompletableFuture<>();
                });
        Proposer proposer = new Proposer();
        proposer.start(ratis);
        CompletableFuture<Object> result = proposer.propose(new byte[1]);
        submitted.await();

        proposer.stop("stepped down").run();
        steppedDown.countDown();

        assertThat(result.exceptionNow()).isInstanceOf(NotLeaderException.class).hasMessage("stepped down");
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void anEntryThatQueuedInOneTermIsNotSubmittedInTheNext() throws Exception {
        var calls = new LinkedBlockingQueue<Long>();
        var leadsAgain = new CountDownLatch(1);
        var ratis = (RaftServer) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {RaftServer.class}, (_, method, arguments) -> {
                    if (method.getName().equals("getId")) return RaftPeerId.valueOf("self");
                    calls.add(((RaftClientRequest) arguments[0]).getCallId());
                    leadsAgain.await();
                    return new CompletableFuture<>();
                });
        Proposer proposer = new Proposer();
        proposer.start(ratis);
        var _ = proposer.propose(new byte[1]);
        assertThat(calls.take()).isEqualTo(1);
        var _ = proposer.propose(new byte[1]);

        proposer.stop("stepped down").run();
        proposer.start(ratis);
        var _ = proposer.propose(new byte[1]);
        leadsAgain.countDown();

        assertThat(calls.take()).isEqualTo(3);
    }
}
