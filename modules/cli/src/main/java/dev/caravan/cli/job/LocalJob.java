package dev.caravan.cli.job;

import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.client.ApiException;
import dev.caravan.cli.output.CommandException;
import dev.caravan.jobspec.JobFile;
import dev.caravan.model.admission.Admission;
import dev.caravan.model.job.Job;
import dev.caravan.model.validation.JobValidator;
import dev.caravan.model.validation.Problem;
import dev.caravan.model.validation.Problems;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A job that was read from a file, and is on its way to the servers. */
record LocalJob(JobFile file, Job job) {
    private static final String BULLET = "* ";

    /** A namespace or a region in the file wins over the command line's. */
    ApiClient scope(ApiClient api) {
        ApiClient scoped = job.namespace().isEmpty() ? api : api.inNamespace(job.namespace());
        return job.region().isEmpty() || job.region().equals("global") ? scoped : scoped.inRegion(job.region());
    }

    /** What a cluster with no configuration would say about the job. */
    Problems check() {
        return JobValidator.check(Admission.admit(job), JobValidator.Settings.DEFAULT);
    }

    /**
     * Shows the servers' objections with their places in the file. The servers are the judge, since the limits are
     * theirs; checking again here only finds where each problem is.
     */
    Optional<String> locate(String objections) {
        List<Problem> located = check().errors().stream()
                .filter(problem -> objections.contains(problem.message()))
                .toList();
        if (located.isEmpty()) return Optional.empty();
        Stream<String> others = objections
                .lines()
                .map(String::strip)
                .filter(line -> line.startsWith(BULLET))
                .filter(line -> located.stream().noneMatch(problem -> line.contains(problem.message())))
                .map(line -> line.substring(BULLET.length()));
        return Optional.of(
                Stream.concat(Stream.of(file.explain(located)), others).collect(Collectors.joining("\n")));
    }

    CommandException refused(String action, ApiException refusal) {
        String reason = locate(refusal.body()).map(text -> "\n" + text).orElse(" " + refusal.getMessage());
        return new CommandException("Error " + action + ":" + reason, refusal);
    }
}
