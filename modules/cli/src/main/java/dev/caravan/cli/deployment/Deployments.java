package dev.caravan.cli.deployment;

import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.client.Call;
import dev.caravan.cli.command.Prefixes;
import dev.caravan.cli.command.Verbose;
import dev.caravan.cli.output.Fields;
import dev.caravan.cli.output.Style;
import dev.caravan.cli.output.Table;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Times;
import dev.caravan.model.Id;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.deployment.DeploymentGroup;
import dev.caravan.model.view.DeploymentBodies;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds deployments, and puts them into words. */
public final class Deployments {
    private Deployments() {}

    static Id find(ApiClient api, String prefix) {
        Call list = Prefixes.anywhere(api).at("/v1/deployments");
        return Prefixes.resolve(
                "deployment", prefix, list, Deployment.class, Deployment::id, found -> table(found, Verbose.OFF));
    }

    /** Promotes these groups, or all if there are none. Returns the evaluation that follows. */
    public static @Nullable Id promote(ApiClient api, Id id, List<String> groups) {
        return change(api, "promote", id, Map.of("All", groups.isEmpty(), "Groups", groups))
                .evalId();
    }

    static DeploymentBodies.Updated change(ApiClient api, String action, Id id, Map<String, Object> details) {
        Map<String, Object> body = new TreeMap<>(details);
        body.put("DeploymentID", id);
        return api.at("/v1/deployment/{}/{}", action, id).put(body).as(DeploymentBodies.Updated.class);
    }

    /** The latest first. */
    public static String table(List<Deployment> deployments, Verbose verbose) {
        return Table.<Deployment>of(deployments.stream()
                        .sorted(Comparator.comparingLong(Deployment::createIndex)
                                .reversed())
                        .toList())
                .column("ID", deployment -> verbose.id(deployment.id()))
                .column("Job ID", Deployment::jobId)
                .column("Job Version", Deployment::jobVersion)
                .column("Status", Deployment::status)
                .column("Description", Deployment::statusDescription)
                .orElse("No deployments found");
    }

    public static String describe(Deployment deployment, Terminal terminal, Verbose verbose) {
        return new Fields()
                        .add("ID", verbose.id(deployment.id()))
                        .add("Job ID", deployment.jobId())
                        .add("Job Version", deployment.jobVersion())
                        .add("Status", deployment.status())
                        .add("Description", deployment.statusDescription())
                + groups(deployment, terminal);
    }

    /** The section "Deployed", after a blank line. It has only the columns that matter to some group. */
    public static String groups(Deployment deployment, Terminal terminal) {
        Collection<DeploymentGroup> groups = deployment.taskGroups().values();
        if (groups.isEmpty()) return "";
        boolean canaries = groups.stream().anyMatch(group -> group.desiredCanaries() > 0);
        return "\n\n" + terminal.paint(Style.BOLD, "Deployed") + "\n"
                + Table.<Map.Entry<String, DeploymentGroup>>of(
                                deployment.taskGroups().entrySet())
                        .column("Task Group", Map.Entry::getKey)
                        .columnIf(
                                groups.stream().anyMatch(DeploymentGroup::autoRevert),
                                "Auto Revert",
                                row -> row.getValue().autoRevert())
                        .columnIf(
                                canaries,
                                "Promoted",
                                row -> row.getValue().desiredCanaries() > 0
                                        ? row.getValue().promoted()
                                        : "N/A")
                        .column("Desired", row -> row.getValue().desiredTotal())
                        .columnIf(canaries, "Canaries", row -> row.getValue().desiredCanaries())
                        .column("Placed", row -> row.getValue().placedAllocs())
                        .column("Healthy", row -> row.getValue().healthyAllocs())
                        .column("Unhealthy", row -> row.getValue().unhealthyAllocs())
                        .columnIf(
                                groups.stream()
                                        .anyMatch(group ->
                                                !group.progressDeadline().isZero()),
                                "Progress Deadline",
                                row -> Times.format(row.getValue().requireProgressBy()));
    }
}
