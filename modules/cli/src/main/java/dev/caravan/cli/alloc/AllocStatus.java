package dev.caravan.cli.alloc;

import dev.caravan.cli.client.ApiException;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.UiFlag;
import dev.caravan.cli.command.UsageException;
import dev.caravan.cli.command.Verbose;
import dev.caravan.cli.eval.Evaluations;
import dev.caravan.cli.output.Fields;
import dev.caravan.cli.output.Table;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import dev.caravan.cli.output.Times;
import dev.caravan.model.Id;
import dev.caravan.model.alloc.AllocMetric;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.DeploymentStatus;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.job.Network;
import dev.caravan.model.job.Port;
import dev.caravan.model.job.ReschedulePolicy;
import dev.caravan.model.view.AllocationStub;
import dev.caravan.model.view.AllocationView;
import dev.caravan.model.view.ResourcesView;
import dev.caravan.text.HostPort;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

final class AllocStatus extends ApiCommand {
    private final UiFlag ui = uiFlag();
    private final Option<Boolean> brief = options.flag("short", "Show each task on one line.");
    private final Option<Boolean> stats = options.flag("stats", "Show in detail what each task uses.");
    private final DataFormat format = new DataFormat(options, terminal);
    private final Verbose verbose = Verbose.declare(options);

    AllocStatus(Terminal terminal) {
        super(terminal, "[<allocation>]", """
                Shows an allocation with its addresses, and each task with its resources and events. With -json or -t and
                no argument, prints the list of allocations.""");
    }

    @Override
    protected int execute(List<String> arguments) {
        if (arguments.isEmpty()) {
            if (!format.isChosen())
                throw new UsageException("This command takes an allocation, unless -json or -t is given");
            return format.print(api().at("/v1/allocations").list(Object.class), AllocationStub.class);
        }
        Id id = Allocations.resolve(api(), arguments.getFirst());
        ui.open("allocations/" + id);
        return format.printOne(api().at("/v1/allocation/{}", id).get(), AllocationView.class, this::show);
    }

    private void show(AllocationView allocation) {
        terminal.println(summary(allocation));
        TaskReport tasks = new TaskReport(terminal, allocation);
        if (brief.get()) {
            tasks.printBriefly();
            return;
        }
        showAddresses(allocation);
        boolean running = allocation.stub().clientStatus() == ClientStatus.RUNNING;
        if (running
                && Allocations.groupOf(allocation).allServices().stream()
                        .anyMatch(service -> !service.checks().isEmpty())) {
            showChecks(allocation.stub().id());
        }
        tasks.print(running ? ResourceUsage.of(api(), allocation.stub().id()) : Optional.empty(), stats.get());
        if (verbose.isOn() && allocation.metrics() != null) showPlacement(allocation.metrics());
    }

    private Fields summary(AllocationView allocation) {
        AllocationStub stub = Allocations.stubOf(allocation);
        Fields fields = new Fields()
                .add("ID", stub.id())
                .add("Eval ID", verbose.id(stub.evalId()))
                .add("Name", stub.name())
                .add("Node ID", verbose.id(stub.nodeId()))
                .add("Node Name", stub.nodeName())
                .add("Job ID", stub.jobId())
                .add("Job Version", stub.jobVersion())
                .add("Client Status", stub.clientStatus())
                .add("Client Description", stub.clientDescription())
                .add("Desired Status", stub.desiredStatus())
                .add("Desired Description", stub.desiredDescription())
                .add("Created", verbose.age(stub.createTime()))
                .add("Modified", verbose.age(stub.modifyTime()));
        if (allocation.deploymentId() != null) {
            DeploymentStatus status = stub.deploymentStatus();
            fields.add("Deployment ID", verbose.id(allocation.deploymentId()))
                    .add("Deployment Health", health(status))
                    .addIf(status != null && status.canary(), "Canary", true);
        }
        addRescheduling(fields, stub, Allocations.groupOf(allocation).reschedulePolicy());
        AllocMetric metrics = allocation.metrics();
        if (verbose.isOn() && metrics != null) {
            fields.add("Evaluated Nodes", metrics.nodesEvaluated())
                    .add("Filtered Nodes", metrics.nodesFiltered())
                    .add("Exhausted Nodes", metrics.nodesExhausted())
                    .add("Failures", metrics.coalescedFailures());
        }
        return fields;
    }

    private static String health(@Nullable DeploymentStatus status) {
        if (status == null || status.healthy() == null) return "unset";
        return status.healthy() ? "healthy" : "unhealthy";
    }

    private void addRescheduling(Fields fields, AllocationStub stub, @Nullable ReschedulePolicy policy) {
        if (stub.rescheduleTracker() != null && policy != null && policy.attempts() > 0) {
            Instant since = stub.modifyTime().minus(policy.interval());
            long used = stub.rescheduleTracker().events().stream()
                    .filter(event -> event.rescheduleTime().isAfter(since))
                    .count();
            fields.addIf(used > 0, "Reschedule Attempts", used + "/" + policy.attempts());
        }
        fields.addIf(stub.nextAllocation() != null, "Replacement Alloc ID", verbose.id(stub.nextAllocation()));
        if (stub.followupEvalId() != null && stub.nextAllocation() == null) {
            api().at("/v1/evaluation/{}", stub.followupEvalId())
                    .find(Evaluation.class)
                    .map(Evaluation::waitUntil)
                    .ifPresent(time -> fields.add("Reschedule Eligibility", Times.relative(time)));
        }
    }

    private void showAddresses(AllocationView allocation) {
        ResourcesView resources = allocation.stub().allocatedResources();
        if (resources == null || resources.shared().ports().isEmpty()) return;
        List<Network> networks = resources.shared().networks();
        Set<String> dynamic = networks.stream()
                .flatMap(network -> network.dynamicPorts().stream())
                .map(Port::label)
                .collect(Collectors.toSet());
        String mode = networks.isEmpty() || networks.getFirst().usesHostNetwork()
                ? ""
                : " (mode = " + Text.quote(networks.getFirst().mode()) + ")";
        terminal.section(
                "Allocation Addresses" + mode + ":",
                Table.<ResourcesView.PortMapping>of(resources.shared().ports())
                        .column("Label", port -> (dynamic.contains(port.label()) ? "*" : "") + port.label())
                        .column("Dynamic", port -> dynamic.contains(port.label()) ? "yes" : "no")
                        .column(
                                "Address",
                                port -> HostPort.text(port.hostIp(), port.value())
                                        + (port.to() > 0 ? " -> " + port.to() : "")));
    }

    private void showChecks(Id id) {
        try {
            List<AllocChecks.Result> results = AllocChecks.results(AllocChecks.fetch(api(), id));
            if (results.isEmpty()) return;
            terminal.section(
                    "Nomad Service Checks:",
                    Table.<AllocChecks.Result>of(results)
                            .column("Service", AllocChecks.Result::service)
                            .column("Task", AllocChecks.Result::owner)
                            .column("Name", AllocChecks.Result::check)
                            .column("Mode", AllocChecks.Result::mode)
                            .column("Status", AllocChecks.Result::status));
        } catch (ApiException e) {
            terminal.warn("The node did not tell of the checks: " + e.getMessage());
        }
    }

    private void showPlacement(AllocMetric metrics) {
        List<String> lines = new ArrayList<>(metrics.nodesEvaluated() == 0 ? List.of() : Evaluations.reasons(metrics));
        Table<AllocMetric.NodeScore> scores =
                Table.<AllocMetric.NodeScore>of(metrics.scoreMetaData()).column("Node", AllocMetric.NodeScore::nodeId);
        metrics.scoreMetaData().stream()
                .flatMap(node -> node.scores().keySet().stream())
                .distinct()
                .sorted()
                .forEach(name -> scores.column(name, node -> score(node.scores().getOrDefault(name, 0.0))));
        lines.add(scores.column("final score", node -> score(node.normScore())).orElse("No scores"));
        terminal.section("Placement Metrics", String.join("\n", lines));
    }

    private static String score(double value) {
        return String.format(Locale.ROOT, "%.3g", value);
    }
}
