package dev.caravan.cli.migrate;

import dev.caravan.cli.client.Response;
import dev.caravan.cli.output.Text;
import dev.caravan.drivers.DriverException;
import dev.caravan.drivers.DriverProvider;
import dev.caravan.model.admission.Admission;
import dev.caravan.model.codec.CodecException;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.job.Volume;
import dev.caravan.model.validation.JobValidator;
import dev.caravan.model.validation.NotBuilt;
import dev.caravan.model.view.JobView;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What would become of one of Nomad's jobs here.
 *
 * @param obstacles why it will not run as it does there
 * @param needs what the operator has to provide
 */
record Verdict(List<String> obstacles, List<String> needs) {
    private static final Map<String, DriverProvider> DRIVERS = ServiceLoader.load(DriverProvider.class).stream()
            .map(ServiceLoader.Provider::get)
            .collect(Collectors.toUnmodifiableMap(DriverProvider::name, provider -> provider));
    private static final Pattern UNFETCHABLE =
            Pattern.compile("(hg|gcs)::|gs://|(https://)?www\\.googleapis\\.com/storage/");

    static Verdict of(Response reply) {
        try {
            return of(reply, reply.as(JobView.class));
        } catch (CodecException e) {
            return new Verdict(List.of("Caravan cannot read it: " + e.getMessage()), List.of());
        }
    }

    private static Verdict of(Response reply, JobView view) {
        Job job = Admission.admit(view.job());
        List<String> obstacles = new ArrayList<>();
        Set<String> needs = new LinkedHashSet<>();
        JobValidator.check(job, JobValidator.Settings.LOOSEST)
                .errors()
                .forEach(error -> obstacles.add(error.message()));
        NotBuilt.neededBy(job).forEach(feature -> obstacles.add("it needs " + feature + ", which Caravan lacks"));
        Trees.dropped(reply.tree(), view)
                .forEach(path -> obstacles.add("Caravan has no field " + path + ", and would drop it"));
        for (TaskGroup group : job.taskGroups()) {
            for (Volume volume : group.volumes().values()) {
                if (volume.type().equals("host"))
                    needs.add("the host volume " + Text.quote(volume.source()) + " on a node, with its data");
            }
            for (Task task : group.tasks()) {
                examine(
                        task,
                        "task " + Text.quote(task.name()) + " of group " + Text.quote(group.name()),
                        obstacles,
                        needs);
                if (task.vault() != null) needs.add("Vault to trust Caravan's signing keys");
                if (task.identities().stream()
                        .anyMatch(identity -> identity.name().startsWith("consul_")))
                    needs.add("Consul to trust Caravan's signing keys");
            }
        }
        return new Verdict(List.copyOf(obstacles), List.copyOf(needs));
    }

    private static void examine(Task task, String place, List<String> obstacles, Set<String> needs) {
        DriverProvider driver = DRIVERS.get(task.driver());
        if (driver != null) {
            try {
                driver.check(task.config());
            } catch (DriverException e) {
                // Only a node can tell what a variable stands for.
                if (task.config().toString().contains("${"))
                    needs.add("a look at the config of " + place + ": " + e.getMessage());
                else obstacles.add(place + ": " + e.getMessage());
            }
        } else if (!task.driver().contains("${")) {
            obstacles.add(place + " uses the driver " + Text.quote(task.driver()) + ", which Caravan lacks");
        }
        if (task.artifacts().stream()
                .anyMatch(
                        artifact -> UNFETCHABLE.matcher(artifact.getterSource()).lookingAt())) {
            obstacles.add(place + " has an artifact in Mercurial or Google Cloud Storage, which Caravan cannot fetch");
        }
    }

    boolean runs() {
        return obstacles.isEmpty();
    }
}
