package dev.caravan.cli.cluster;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.output.Fields;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.eval.SchedulerConfiguration;
import dev.caravan.model.view.ClusterBodies;
import java.util.List;

final class SchedulerGetConfig extends ApiCommand {
    static final String ROUTE = "/v1/operator/scheduler/configuration";

    private final DataFormat format = new DataFormat(options, terminal);

    SchedulerGetConfig(Terminal terminal) {
        super(terminal, "", "Shows the scheduler's settings for the whole cluster.");
    }

    @Override
    protected int execute(List<String> arguments) {
        return format.printOne(api().at(ROUTE).get(), ClusterBodies.SchedulerSettings.class, reply -> {
            SchedulerConfiguration settings = reply.schedulerConfig();
            SchedulerConfiguration.Preemption preemption = settings.preemptionConfig();
            terminal.println(new Fields()
                    .add("Scheduler Algorithm", settings.schedulerAlgorithm())
                    .add("Memory Oversubscription", settings.memoryOversubscriptionEnabled())
                    .add("Reject Job Registration", settings.rejectJobRegistration())
                    .add("Pause Eval Broker", settings.pauseEvalBroker())
                    .add("Preemption System Scheduler", preemption.systemSchedulerEnabled())
                    .add("Preemption Service Scheduler", preemption.serviceSchedulerEnabled())
                    .add("Preemption Batch Scheduler", preemption.batchSchedulerEnabled())
                    .add("Preemption SysBatch Scheduler", preemption.sysBatchSchedulerEnabled())
                    .add("Modify Index", settings.modifyIndex()));
        });
    }
}
