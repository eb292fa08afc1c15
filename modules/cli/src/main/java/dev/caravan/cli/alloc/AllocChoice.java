package dev.caravan.cli.alloc;

import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.Options;
import dev.caravan.cli.job.FoundJob;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Text;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.view.AllocationStub;
import dev.caravan.model.view.AllocationView;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;

/** The flags with which a command takes any allocation of a job in place of a certain one. */
final class AllocChoice {
    private final Option<Boolean> byJob;
    private final Option<String> group;

    AllocChoice(Options options) {
        byJob = options.flag(
                "job", "The first argument is a job: take one of its allocations, a running one if there is one.");
        group = options.text("group", "name", "With -job, take an allocation of this group.");
    }

    AllocationView find(ApiClient api, String argument) {
        if (!byJob.get()) return Allocations.find(api, argument);
        return anyOf(FoundJob.find(api, argument), group);
    }

    static AllocationView anyOf(FoundJob job, Option<String> group) {
        List<AllocationStub> all = job.at("/allocations").list(AllocationStub.class).stream()
                .filter(allocation -> allocation.taskGroup().equals(group.orElse(allocation.taskGroup())))
                .toList();
        if (all.isEmpty()) {
            throw new CommandException("Job " + Text.quote(job.id()) + " has no allocations"
                    + (group.isGiven() ? " in group " + Text.quote(group.get()) : ""));
        }
        List<AllocationStub> running = all.stream()
                .filter(allocation -> allocation.clientStatus() == ClientStatus.RUNNING)
                .toList();
        AllocationStub chosen = running.isEmpty()
                ? Collections.max(all, Comparator.comparingLong(AllocationStub::createIndex))
                : running.get(new SplittableRandom().nextInt(running.size()));
        return job.api().at("/v1/allocation/{}", chosen.id()).get(AllocationView.class);
    }
}
