package dev.caravan.cli.cluster;

import dev.caravan.cli.client.Call;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.codec.WireNames;
import dev.caravan.model.eval.SchedulerConfiguration;
import dev.caravan.model.eval.SchedulerConfiguration.Algorithm;
import dev.caravan.model.eval.SchedulerConfiguration.Preemption;
import dev.caravan.model.view.ClusterBodies;
import java.util.List;

final class SchedulerSetConfig extends ApiCommand {
    private final Option<Long> checkIndex =
            options.number("check-index", "index", "Go on only if the settings' modify index is still this one.");
    private final Option<String> algorithm = options.choice(
            "scheduler-algorithm", WireNames.all(Algorithm.class), "Whether to fill nodes one by one, or evenly.");
    private final Option<Boolean> oversubscription =
            options.setting("memory-oversubscription", "Whether tasks may use memory up to their memory_max.");
    private final Option<Boolean> reject =
            options.setting("reject-job-registration", "Whether to refuse to register, dispatch and scale jobs.");
    private final Option<Boolean> pause = options.setting("pause-eval-broker", "Whether to leave evaluations waiting.");
    private final Option<Boolean> system = preempt("system");
    private final Option<Boolean> sysbatch = preempt("sysbatch");
    private final Option<Boolean> batch = preempt("batch");
    private final Option<Boolean> service = preempt("service");

    SchedulerSetConfig(Terminal terminal) {
        super(
                terminal,
                "",
                "Changes the scheduler's settings for the whole cluster. Those that no flag names stay as they are.");
    }

    private Option<Boolean> preempt(String type) {
        return options.setting(
                "preempt-" + type + "-scheduler", "Whether " + type + " jobs may evict less important work.");
    }

    @Override
    protected int execute(List<String> arguments) {
        Call route = api().at(SchedulerGetConfig.ROUTE);
        SchedulerConfiguration current =
                route.get(ClusterBodies.SchedulerSettings.class).schedulerConfig();
        long index = checkIndex.orElse(current.modifyIndex());
        if (!route.with("cas", index)
                .put(changed(current))
                .as(ClusterBodies.SchedulerUpdated.class)
                .updated()) {
            throw new CommandException(
                    "The scheduler's settings were not changed, since their modify index is not " + index);
        }
        terminal.println("Scheduler configuration updated!");
        return 0;
    }

    private SchedulerConfiguration changed(SchedulerConfiguration current) {
        Preemption preemption = current.preemptionConfig();
        return current.with()
                .schedulerAlgorithm(
                        algorithm.isGiven()
                                ? WireNames.require(Algorithm.class, algorithm.get())
                                : current.schedulerAlgorithm())
                .memoryOversubscriptionEnabled(oversubscription.orElse(current.memoryOversubscriptionEnabled()))
                .rejectJobRegistration(reject.orElse(current.rejectJobRegistration()))
                .pauseEvalBroker(pause.orElse(current.pauseEvalBroker()))
                .preemptionConfig(new Preemption(
                        system.orElse(preemption.systemSchedulerEnabled()),
                        sysbatch.orElse(preemption.sysBatchSchedulerEnabled()),
                        batch.orElse(preemption.batchSchedulerEnabled()),
                        service.orElse(preemption.serviceSchedulerEnabled())))
                .build();
    }
}
