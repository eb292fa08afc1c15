package dev.caravan.cli.eval;

import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.client.Call;
import dev.caravan.cli.command.Verbose;
import dev.caravan.cli.deployment.DeploymentMonitor;
import dev.caravan.cli.output.Progress;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import dev.caravan.model.Id;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.view.AllocationStub;

/** Follows an evaluation to its end, and then the deployment that it belongs to. */
public final class EvalMonitor {
    private static final int NOT_ALL_PLACED = 2;

    private final ApiClient api;
    private final Terminal terminal;
    private final Verbose verbose;
    private final Progress progress;

    public EvalMonitor(ApiClient api, Terminal terminal, Verbose verbose) {
        this.api = api;
        this.terminal = terminal;
        this.verbose = verbose;
        progress = new Progress(terminal);
    }

    /** Returns 0 if all went well, 2 if something found no room, and 1 if the deployment did not succeed. */
    public int follow(Id id) {
        Evaluation evaluation = await(id);
        if (evaluation.deploymentId() != null) {
            progress.heading("Monitoring deployment " + verbose.quoted(evaluation.deploymentId()));
            if (!new DeploymentMonitor(api, terminal, verbose).follow(evaluation.deploymentId())) return 1;
        }
        return statusOf(evaluation);
    }

    /** For a change that ends a deployment, whose fate is then no news. */
    public int followAlone(Id id) {
        return statusOf(await(id));
    }

    private static int statusOf(Evaluation evaluation) {
        if (evaluation.status() == Evaluation.Status.FAILED) return 1;
        return evaluation.failedGroups().isEmpty() ? 0 : NOT_ALL_PLACED;
    }

    private Evaluation await(Id id) {
        progress.heading("Monitoring evaluation " + verbose.quoted(id));
        Call call = api.at("/v1/evaluation/{}", id);
        Evaluation evaluation = call.get(Evaluation.class);
        progress.line(
                evaluation.nodeId() == null
                        ? "Evaluation triggered by job " + Text.quote(evaluation.jobId())
                        : "Evaluation triggered by node " + verbose.quoted(evaluation.nodeId()));
        if (evaluation.isOpen()) {
            evaluation =
                    call.watch(reply -> !reply.as(Evaluation.class).isOpen()).as(Evaluation.class);
        }
        report(evaluation);
        return evaluation;
    }

    private void report(Evaluation evaluation) {
        if (evaluation.deploymentId() != null) {
            progress.line("Evaluation within deployment: " + verbose.quoted(evaluation.deploymentId()));
        }
        progress.lines(api.at("/v1/evaluation/{}/allocations", evaluation.id()).list(AllocationStub.class).stream()
                .map(allocation -> "Allocation " + verbose.quoted(allocation.id())
                        + (allocation.createIndex() < evaluation.createIndex() ? " modified" : " created")
                        + ": node " + verbose.quoted(allocation.nodeId()) + ", group "
                        + Text.quote(allocation.taskGroup()))
                .toList());
        progress.line("Evaluation status changed: \"pending\" -> " + Text.quote(evaluation.status()));
        String finished = "Evaluation " + verbose.quoted(evaluation.id()) + " finished with status "
                + Text.quote(evaluation.status());
        if (evaluation.failedGroups().isEmpty()) {
            progress.heading(finished);
            if (!evaluation.statusDescription().isEmpty()) progress.line(evaluation.statusDescription());
            return;
        }
        progress.heading(finished + " but failed to place all allocations:");
        progress.lines(Evaluations.failures(evaluation.failedGroups()).lines().toList());
        if (evaluation.blockedEval() != null)
            progress.line(Evaluations.waitsForRoom(evaluation.blockedEval(), verbose));
    }
}
