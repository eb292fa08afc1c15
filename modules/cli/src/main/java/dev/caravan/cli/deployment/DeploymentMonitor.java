package dev.caravan.cli.deployment;

import dev.caravan.cli.alloc.Allocations;
import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.command.Verbose;
import dev.caravan.cli.output.Style;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Times;
import dev.caravan.model.Id;
import dev.caravan.model.codec.WireNames;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.view.AllocationStub;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Follows a deployment to its end. A terminal gets one picture that is redrawn, and a pipe each new state. */
public final class DeploymentMonitor {
    /** How long the scheduler gets to start the deployment of a rollback. One that changes nothing has none. */
    private static final Duration ROLLBACK_START = Duration.ofSeconds(5);

    private static final String WRAP_OFF = "\033[?7l";
    private static final String WRAP_ON = "\033[?7h";

    private final ApiClient api;
    private final Terminal terminal;
    private final Verbose verbose;
    private String shown = "";

    public DeploymentMonitor(ApiClient api, Terminal terminal, Verbose verbose) {
        this.api = api;
        this.terminal = terminal;
        this.verbose = verbose;
    }

    /** Whether it succeeded. If it fails and rolls back, that is followed too. */
    public boolean follow(Id id) {
        return follow(id, null);
    }

    /** @param wait the longest that one blocking query lasts, or null to leave that to the agent */
    boolean follow(Id id, @Nullable Duration wait) {
        shown = "";
        Deployment ended = api.at("/v1/deployment/{}", id)
                .with("wait", wait)
                .watch(reply -> {
                    Deployment deployment = reply.as(Deployment.class);
                    show(deployment);
                    return !deployment.isActive();
                })
                .as(Deployment.class);
        if (ended.status() == Deployment.Status.FAILED
                && ended.statusDescription().contains("- rolling back to")) {
            rollbackOf(ended).ifPresent(rollback -> follow(rollback.id(), wait));
        }
        return ended.status() == Deployment.Status.SUCCESSFUL;
    }

    private Optional<Deployment> rollbackOf(Deployment failed) {
        Instant deadline = Instant.now().plus(ROLLBACK_START);
        Predicate<Deployment> isLater = deployment -> deployment.createIndex() > failed.createIndex();
        return api.inNamespace(failed.namespace())
                .at("/v1/job/{}/deployment", failed.jobId())
                .with("wait", ROLLBACK_START)
                .watch(reply ->
                        reply.asOptional(Deployment.class).filter(isLater).isPresent()
                                || Instant.now().isAfter(deadline))
                .asOptional(Deployment.class)
                .filter(isLater);
    }

    private void show(Deployment deployment) {
        String state = Deployments.describe(deployment, terminal, verbose);
        if (verbose.isOn()) {
            List<AllocationStub> allocations =
                    api.at("/v1/deployment/allocations/{}", deployment.id()).list(AllocationStub.class);
            if (!allocations.isEmpty()) state += "\n\nAllocations\n" + Allocations.table(allocations, verbose);
        }
        if (state.equals(shown)) return;
        if (terminal.attended().out()) {
            redraw(headline(deployment), state);
        } else {
            terminal.println("\n" + Times.now() + "\n" + state);
        }
        shown = state;
    }

    /** Long lines are cut and not wrapped, so that the picture is as high as it has lines. */
    private void redraw(String headline, String state) {
        String erase = shown.isEmpty() ? "" : "\033[" + (shown.lines().count() + 3) + "F\033[J";
        terminal.print(erase + WRAP_OFF + "  " + headline + "\n\n" + (Times.now() + "\n" + state).indent(4) + WRAP_ON);
    }

    private String headline(Deployment deployment) {
        String name = " Deployment " + verbose.quoted(deployment.id()) + " ";
        return switch (deployment.status()) {
            case RUNNING -> terminal.paint(Style.CYAN, "…") + name + "in progress";
            case PAUSED -> terminal.paint(Style.YELLOW, "…") + name + "paused";
            case SUCCESSFUL -> terminal.paint(Style.GREEN, "✓") + name + "successful";
            case FAILED, CANCELLED -> terminal.paint(Style.RED, "!") + name + WireNames.of(deployment.status());
        };
    }
}
