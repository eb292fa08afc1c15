package dev.caravan.server.simulation;

import static dev.caravan.server.simulation.TestJob.job;
import static dev.caravan.server.simulation.TestJob.service;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.model.Bytes;
import dev.caravan.model.Id;
import dev.caravan.model.metrics.Series;
import dev.caravan.model.namespace.Namespace;
import dev.caravan.model.quota.Amounts;
import dev.caravan.model.quota.QuotaLimit;
import dev.caravan.model.quota.QuotaSpec;
import dev.caravan.model.variable.VariableKey;
import dev.caravan.server.metrics.QuotaGauges;
import dev.caravan.server.metrics.StateGauges;
import dev.caravan.state.Quotas;
import dev.caravan.state.StoredVariable;
import dev.caravan.state.command.ClusterCommand;
import dev.caravan.state.command.QuotaCommand;
import dev.caravan.state.command.VariableCommand;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class QuotaTest {
    private final SimulatedCluster cluster = Placing.cluster(2);

    private void limit(long memoryMb, long variablesMb, List<QuotaLimit.PoolLimit> pools) {
        var limit = new QuotaLimit.RegionLimit(
                new Amounts(0, 0, memoryMb, 0), List.of(), new QuotaLimit.Storage(variablesMb, 0), pools);
        cluster.submit(new QuotaCommand.PutQuota(
                new QuotaSpec("q", "", List.of(new QuotaLimit("global", limit, 0, Bytes.EMPTY)), 0, 0)));
        attach("q");
    }

    private void limitMemory(long memoryMb) {
        limit(memoryMb, 0, List.of());
    }

    private void attach(String quota) {
        cluster.submit(new ClusterCommand.PutNamespace(
                cluster.state().namespaces().at(Namespace.DEFAULT).withQuota(quota)));
    }

    @Test
    void placesUpToTheLimitAndGoesOnWhenUsageFallsOrTheLimitRises() {
        cluster.run(service("old"));
        limitMemory(350);
        cluster.run(service("web").count(5));
        assertThat(cluster.live("web")).hasSize(2);
        assertThat(Placing.blocked(cluster, "web").quotaLimitReached()).isEqualTo("q");
        assertThat(Placing.blocked(cluster, "web").failedGroups().get("g").quotaExhausted())
                .containsExactly("memory exhausted (400 needed > 350 limit)");

        cluster.elect();
        cluster.settle();
        Placing.stop(cluster, "old");
        assertThat(cluster.live("web")).hasSize(3);
        limitMemory(400);
        assertThat(cluster.live("web")).hasSize(4);
        assertThat(Quotas.consumptionOf(cluster.state(), "q").total()).isEqualTo(new Amounts(400, 0, 400, 400));
        attach("");
        assertThat(cluster.live("web")).hasSize(5);
    }

    @Test
    void aLowerLimitStopsNothingAndLetsUpdatesThroughThatTakeNoMore() {
        cluster.run(service("web").count(2));
        cluster.advanceSeconds(4);
        limitMemory(100);
        cluster.run(service("web").count(2).release("v2"));
        cluster.advanceSeconds(10);
        assertThat(cluster.liveVersions("web")).containsExactly(1L, 1L);
        cluster.run(service("web").count(2).size(100, 101));
        cluster.advanceSeconds(10);
        assertThat(cluster.liveVersions("web")).containsExactly(1L, 1L);
    }

    @Test
    void aNodePoolHasItsOwnLimitAndANegativeOneAllowsNothing() {
        limit(0, 0, List.of(new QuotaLimit.PoolLimit("default", new Amounts(-1, 0, 0, 0), List.of(), null)));
        cluster.run(job("system", "agent"));
        assertThat(cluster.all("agent")).isEmpty();
        assertThat(Placing.why(cluster, "agent", null).groups().getFirst().reasons())
                .containsExactly(
                        "The namespace's quota \"q\" is used up: cpu exhausted (100 needed > 0 limit) in node pool default");
    }

    @Test
    void aJobInEveryPoolCountsAgainstEachAndCannotSlipInByAnUpdate() {
        limit(0, 0, List.of(new QuotaLimit.PoolLimit("gpu", new Amounts(0, 0, 150, 0), List.of(), null)));
        cluster.run(service("wide").count(2).inJob("node_pool = \"all\""));
        assertThat(cluster.live("wide")).hasSize(1);
        assertThat(Placing.blocked(cluster, "wide").failedGroups().get("g").quotaExhausted())
                .containsExactly("memory exhausted (200 needed > 150 limit) in node pool gpu");

        cluster.run(service("web"));
        cluster.advanceSeconds(4);
        cluster.run(service("web").inJob("node_pool = \"all\""));
        cluster.advanceSeconds(4);
        assertThat(cluster.liveVersions("web")).containsExactly(0L);
        assertThat(Quotas.consumptionOf(cluster.state(), "q").inPool("gpu").memoryMb())
                .isEqualTo(100);
    }

    @Test
    void variablesMayNotOutgrowTheirLimit() {
        limit(0, 1, List.of());
        var items = new StoredVariable.Ciphertext(Id.hashOf("key"), Bytes.EMPTY, Bytes.copyOf(new byte[600_000]));
        VariableKey first = new VariableKey(Namespace.DEFAULT, "a");
        cluster.submit(new VariableCommand.PutVariable(first, items, null, ""));
        Quotas.requireRoom(cluster.state(), "global", first, items);
        assertThatThrownBy(() ->
                        Quotas.requireRoom(cluster.state(), "global", new VariableKey(Namespace.DEFAULT, "b"), items))
                .hasMessageContaining("variables exhausted (2 MiB needed > 1 MiB limit)");
    }

    @Test
    void aNamespaceAndItsQuotaHoldOnToEachOther() {
        assertThatThrownBy(() -> attach("q")).hasMessageContaining("nonexistent quota");
        limitMemory(100);
        assertThatThrownBy(() -> cluster.submit(new QuotaCommand.DeleteQuota("q")))
                .hasMessageContaining("in use");
    }

    @Test
    void usageAndWhatItHoldsBackAreAmongTheGauges() {
        limitMemory(250);
        cluster.run(service("web").count(3).size(50, 100));

        Map<Series, Double> gauges = new HashMap<>();
        QuotaGauges.read(cluster.state(), "global", gauges::put);
        StateGauges.read(cluster.state(), cluster.now(), true, gauges::put);
        var labels = Map.of("quota_name", "q", "namespace", "default", "region", "global");
        assertThat(gauges)
                .containsEntry(new Series("nomad.quota.utilization.cpu", labels), 100.0)
                .containsEntry(new Series("nomad.quota.utilization.memory_mb", labels), 200.0)
                .containsEntry(Series.named("nomad.blocked_evals.total_quota_limit"), 1.0);
    }
}
