package dev.caravan.cli.migrate;

import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.client.ApiException;
import dev.caravan.cli.client.Response;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Text;
import dev.caravan.model.codec.Document;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Submission;
import dev.caravan.model.namespace.Namespace;
import dev.caravan.model.view.JobBodies;
import dev.caravan.model.view.JobView;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The cluster that is being left. No request but a GET can be made through it. */
final class Nomad {
    private final ApiClient api;
    private final int pageSize;

    Nomad(ApiClient api, int pageSize) {
        this.api = api;
        this.pageSize = pageSize;
    }

    String address() {
        return api.connection().address();
    }

    Nomad in(String namespace) {
        return new Nomad(api.inNamespace(namespace), pageSize);
    }

    /** Empty if it has gone since it was listed. */
    Optional<Response> find(String prefix, String name) {
        return api.under(prefix, name).find();
    }

    Optional<Response> findJob(String id) {
        return api.at("/v1/job/{}", id).find();
    }

    Response get(String path) {
        return api.at(path).get();
    }

    /** The rows of every page. */
    List<Document> list(String path) {
        List<Document> rows = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        String next = "";
        do {
            if (!seen.add(next))
                throw new CommandException(
                        "The pages of Nomad's " + path + " go round in a circle. Try a larger -per-page.");
            Response page = api.at(path)
                    .with("per_page", pageSize)
                    .with("next_token", next)
                    .get();
            rows.addAll(new Document(page.tree()).items());
            next = page.nextToken();
        } while (!next.isEmpty());
        return rows;
    }

    List<String> names(String path, String field) {
        return list(path).stream().map(row -> row.at(field).text()).toList();
    }

    /** @param only empty or {@code *} for all */
    List<String> namespaces(String only) {
        List<String> all = names("/v1/namespaces", "Name");
        if (only.isEmpty() || only.equals(Namespace.ALL)) return all;
        if (!all.contains(only)) throw new CommandException("Nomad shows no namespace " + Text.quote(only));
        return List.of(only);
    }

    /** Leaves out the jobs that were dispatched or launched, which belong to one run of their parent. */
    List<String> jobs() {
        return list("/v1/jobs").stream()
                .filter(row -> row.at("ParentID").text().isEmpty())
                .map(row -> row.at("ID").text())
                .toList();
    }

    /** Scaling or stopping a job may make a version with no source, and then the one that it was made from holds. */
    Optional<Submission> sourceOf(JobView current) {
        Optional<Submission> own = submissionOf(current);
        if (own.isPresent() || current.version() == 0) return own;
        Job unscaled = unscaled(current.job());
        return api.at("/v1/job/{}/versions", current.job().id()).get(JobBodies.Versions.class).versions().stream()
                .filter(earlier -> earlier.version() < current.version())
                .takeWhile(earlier -> unscaled(earlier.job()).equals(unscaled))
                .flatMap(earlier -> submissionOf(earlier).stream())
                .findFirst();
    }

    private Optional<Submission> submissionOf(JobView version) {
        return api.at("/v1/job/{}/submission", version.job().id())
                .with("version", version.version())
                .find(Submission.class);
    }

    private static Job unscaled(Job job) {
        return job.withStop(false)
                .withTaskGroups(job.taskGroups().stream()
                        .map(group -> group.withCount(0).withScaling(null))
                        .toList());
    }

    /**
     * Whether ACLs are on. Lists silently leave out what a token may not see, so only a management token will do.
     *
     * @throws CommandException for any other
     */
    boolean checkAccess() {
        try {
            api.at("/v1/acl/binding-rules").get();
            return true;
        } catch (ApiException e) {
            if (meansNoAcls(e)) return false;
            if (e.status() != 403)
                throw new CommandException("Cannot read Nomad at " + address() + ": " + e.getMessage(), e);
            throw new CommandException(
                    "Nomad at " + address() + " refuses the request ("
                            + e.body().strip()
                            + "). Give a management token in -from-token or NOMAD_TOKEN: any other would hide a part of the cluster.",
                    e);
        }
    }

    static boolean meansNoAcls(ApiException refusal) {
        return refusal.body().contains("ACL support disabled");
    }
}
