package dev.caravan.cli.job;

import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.client.ApiException;
import dev.caravan.cli.client.Call;
import dev.caravan.cli.client.Response;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.Options;
import dev.caravan.cli.command.UsageException;
import dev.caravan.cli.eval.Following;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Progress;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import dev.caravan.model.Id;
import dev.caravan.model.view.JobOutcome;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** The flag {@code -wait}, which follows a job to its outcome through any loss of the agent or of the leader. */
final class Waiting {
    static final String ABOUT_STATUS = """
            With -wait it exits with 0 if the work succeeded, with 2 if it failed, with 3 if the job was stopped or
            purged first, and with 1 if the outcome is not known.
            """;

    private static final int FAILED = 2;
    private static final int STOPPED = 3;
    private static final Duration POLL = Duration.ofSeconds(15);
    private static final Duration RETRY_PAUSE = Duration.ofSeconds(1);
    private static final Duration LONGEST_OUTAGE = Duration.ofMinutes(10);

    private final Terminal terminal;
    private final Following following;
    private final Progress progress;
    private final Option<Boolean> wait;
    private final Set<Id> toldFailures = new HashSet<>();
    private String told = "";

    Waiting(Options options, Terminal terminal, Following following) {
        this.terminal = terminal;
        this.following = following;
        progress = new Progress(terminal);
        wait = options.flag("wait", "Follow batch work to its end, or a service until it is rolled out.");
    }

    boolean isWanted() {
        if (wait.get() && following.isDetached()) throw new UsageException("-wait and -detach cannot be used together");
        return wait.get();
    }

    /**
     * Returns the exit status.
     *
     * @param jobModifyIndex of the version that was submitted
     * @param submittedAt the index of the submission
     */
    int follow(ApiClient api, String job, long jobModifyIndex, long submittedAt) {
        progress.heading("Waiting for job " + Text.quote(job));
        Call call = api.at("/v1/job/{}/outcome", job)
                .with("job_modify_index", jobModifyIndex)
                .with("wait", POLL);
        for (long index = 0; ; ) {
            Response reply = patiently(call.with("index", index)).orElse(null);
            if (reply == null) {
                terminal.error("Job " + Text.quote(job) + " was purged or collected before its outcome was known");
                return STOPPED;
            }
            JobOutcome outcome = reply.as(JobOutcome.class);
            tell(outcome);
            if (outcome.status().isFinal()) return conclude(outcome, submittedAt);
            index = reply.index();
        }
    }

    private void tell(JobOutcome outcome) {
        for (JobOutcome.Failure failure : outcome.failures()) {
            if (toldFailures.add(failure.allocId()))
                progress.line("Allocation %s on %s did not succeed: %s"
                        .formatted(
                                following.verbose().quoted(failure.allocId()), failure.nodeName(), failure.reason()));
        }
        String news =
                outcome.queuePosition() > 0 ? "Queued at position " + outcome.queuePosition() : outcome.description();
        if (!outcome.status().isFinal() && !news.equals(told)) progress.line(news);
        told = news;
    }

    private int conclude(JobOutcome outcome, long submittedAt) {
        if (outcome.workIndex() > 0
                && outcome.workIndex() < submittedAt
                && outcome.status() != JobOutcome.Status.HEALTHY)
            progress.line("Nothing ran anew, so this is the outcome of the job's earlier run");
        String text = "Job %s finished with status %s: %s"
                .formatted(Text.quote(outcome.jobId()), Text.quote(outcome.status()), outcome.description());
        int status = switch (outcome.status()) {
            case FAILED -> FAILED;
            case STOPPED -> STOPPED;
            default -> 0;
        };
        if (status == 0) progress.heading(text);
        else terminal.error(text);
        return status;
    }

    /** Asks until an answer or a refusal comes. Empty if the job is gone. */
    private Optional<Response> patiently(Call call) {
        Instant giveUpAt = null;
        while (true) {
            try {
                return call.find();
            } catch (CommandException e) {
                if (e instanceof ApiException refusal && refusal.isFinal()) throw e;
                if (giveUpAt == null) {
                    giveUpAt = Instant.now().plus(LONGEST_OUTAGE);
                    terminal.warn("Still waiting, but out of touch: " + e.getMessage());
                } else if (Instant.now().isAfter(giveUpAt)) {
                    throw new CommandException("The job's outcome is not known. " + e.getMessage(), e);
                }
            }
            try {
                Thread.sleep(RETRY_PAUSE);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new CommandException("Interrupted", e);
            }
        }
    }
}
