package dev.caravan.cli.migrate;

import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.client.ApiException;
import dev.caravan.cli.client.Call;
import dev.caravan.cli.client.Response;
import dev.caravan.cli.migrate.Step.Standing;
import dev.caravan.model.eval.SchedulerConfiguration;
import dev.caravan.model.namespace.Namespace;
import dev.caravan.model.node.NodePool;
import dev.caravan.model.variable.Variable;
import dev.caravan.model.view.ClusterBodies;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Copies what jobs stand on: the scheduler's settings, node pools, namespaces and variables. */
record ClusterCopy(Nomad nomad, ApiClient caravan, Copier copier) {
    private static final String SCHEDULER = "/v1/operator/scheduler/configuration";

    void copySchedulerSettings() {
        copier.each("Settings", List.of("scheduler"), _ -> Optional.of(schedulerSettings()));
    }

    /** Nomad may have been closed to new work for the move, which is no reason to close Caravan. */
    private Step schedulerSettings() {
        SchedulerConfiguration theirs = nomad.get(SCHEDULER)
                .as(ClusterBodies.SchedulerSettings.class)
                .schedulerConfig()
                .withDefaults();
        SchedulerConfiguration ours =
                caravan.at(SCHEDULER).get(ClusterBodies.SchedulerSettings.class).schedulerConfig();
        SchedulerConfiguration wanted = theirs.withRejectJobRegistration(ours.rejectJobRegistration())
                .withPauseEvalBroker(ours.pauseEvalBroker());
        Standing standing = Step.compare(wanted, Optional.of(ours));
        if (standing == Standing.DIFFERENT && Trees.sayTheSame(ours, SchedulerConfiguration.DEFAULT))
            standing = Standing.REPLACEABLE;
        return new Step(
                standing,
                () -> caravan.at(SCHEDULER).put(wanted),
                theirs.rejectJobRegistration() || theirs.pauseEvalBroker()
                        ? List.of("not copied: that Nomad rejects jobs or has paused its broker")
                        : List.of());
    }

    void copyNodePools() {
        List<String> own = nomad.names("/v1/node/pools", "Name").stream()
                .filter(name -> !name.equals(NodePool.ALL) && !name.equals(NodePool.DEFAULT))
                .toList();
        copier.each(
                "Node pools",
                own,
                name -> nomad.find("/v1/node/pool/", name).map(reply -> {
                    NodePool wanted = reply.as(NodePool.class);
                    // A node that joins makes its pool, with nothing but the name.
                    return step(
                            reply,
                            wanted,
                            NodePool.class,
                            caravan.at("/v1/node/pool/{}", name),
                            ours -> Trees.sayTheSame(ours, NodePool.named(name, "", 0)));
                }));
    }

    void copyNamespaces(List<String> names) {
        copier.each(
                "Namespaces",
                names,
                name -> nomad.find("/v1/namespace/", name)
                        .map(reply -> step(
                                reply,
                                reply.as(Namespace.class),
                                Namespace.class,
                                caravan.at("/v1/namespace/{}", name),
                                ours -> name.equals(Namespace.DEFAULT) && ours.modifyIndex() <= 1)));
    }

    private static <T> Step step(Response reply, T wanted, Class<T> type, Call target, Predicate<T> isBuiltIn) {
        Optional<T> present = target.find(type);
        Standing standing = Step.compare(wanted, present);
        if (standing == Standing.DIFFERENT && isBuiltIn.test(present.orElseThrow())) standing = Standing.REPLACEABLE;
        return new Step(
                standing,
                () -> target.put(wanted),
                Trees.dropped(reply.tree(), wanted).stream()
                        .map(path -> "not copied: " + path)
                        .toList());
    }

    void copyVariables(String namespace) {
        Nomad scoped = nomad.in(namespace);
        List<String> paths = scoped.names("/v1/vars", "Path");
        copier.each(
                "Variables in " + namespace,
                paths,
                path -> scoped.find("/v1/var/", path)
                        .map(reply -> variable(
                                reply.as(Variable.class),
                                caravan.inNamespace(namespace).under("/v1/var/", path))));
    }

    private static Step variable(Variable theirs, Call target) {
        Optional<Variable> ours = target.find(Variable.class);
        Standing standing;
        if (theirs.items().isEmpty()) {
            standing = Standing.SAME; // nothing but a lock
        } else if (ours.isEmpty()) {
            standing = Standing.ABSENT;
        } else {
            standing = ours.get().items().equals(theirs.items()) ? Standing.SAME : Standing.DIFFERENT;
        }
        long index = ours.map(variable -> variable.metadata().modifyIndex()).orElse(0L);
        return new Step(
                standing,
                () -> put(target.with("cas", index), theirs.items()),
                theirs.metadata().lock() == null ? List.of() : List.of("not copied: its lock"));
    }

    private static void put(Call target, Map<String, String> items) {
        try {
            target.put(Map.of("Items", items));
        } catch (ApiException e) {
            // The body of a conflict holds the variable's secrets.
            throw e.status() == 409 ? e.withBody("it is locked on Caravan, or was changed there just now") : e;
        }
    }
}
