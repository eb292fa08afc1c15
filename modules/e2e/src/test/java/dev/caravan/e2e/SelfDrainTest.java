package dev.caravan.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.node.Node;
import dev.caravan.model.view.NodeStub;
import org.junit.jupiter.api.Test;

class SelfDrainTest extends OnAMachine {
    @Test
    void clientDrainsBeforeItStopsAndTakesWorkAgainWhenItIsBack() throws Exception {
        RunningAgent server = machine.agent("server", RunningAgent.SERVER).start();
        String settings =
                "servers = [\"127.0.0.1:%d\"]\ndrain_on_shutdown { deadline = \"1m\" }".formatted(server.rpcPort);
        RunningAgent client = machine.agent("client", "leave_on_terminate = true\n" + RunningAgent.client(settings))
                .start();
        server.withNodes(1).run(Machine.job("web", "service", "exec sleep 600", "", ""));
        Id first = server.allocations("web", 1, ClientStatus.RUNNING).getFirst().id();

        assertThat(client.stop()).isZero();
        assertThat(server.list("/v1/nodes", NodeStub.class).getFirst().schedulingEligibility())
                .isEqualTo(Node.Eligibility.INELIGIBLE);
        assertThat(server.ok("operator", "client-state", "client")).contains(first.toString(), "\"State\":\"dead\"");

        client.start();
        server.allocations("web", 1, ClientStatus.COMPLETE);
        assertThat(server.allocations("web", 1, ClientStatus.RUNNING).getFirst().id())
                .isNotEqualTo(first);
    }
}
