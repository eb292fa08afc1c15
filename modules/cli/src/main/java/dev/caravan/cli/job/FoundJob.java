package dev.caravan.cli.job;

import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.client.Call;
import dev.caravan.cli.client.Response;
import dev.caravan.cli.command.Prefixes;
import dev.caravan.cli.command.UsageException;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.job.Job;
import dev.caravan.model.view.JobStub;
import dev.caravan.model.view.JobView;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The job that a user meant.
 *
 * @param api in the job's namespace
 * @param reply the whole job, which takes long enough to decode that only those who need it should
 */
public record FoundJob(ApiClient api, String id, Response reply) {
    /** Tries the whole ID first: that needs no right to list jobs, and skips the job's children. */
    public static FoundJob find(ApiClient api, String prefix) {
        if (prefix.isBlank()) throw new UsageException("The job's ID is empty");
        Optional<Response> exact = api.spansNamespaces()
                ? Optional.empty()
                : api.at("/v1/job/{}", prefix).find();
        if (exact.isPresent()) return new FoundJob(api, prefix, exact.get());
        List<JobStub> matches = api.at("/v1/jobs").with("prefix", prefix).list(JobStub.class);
        JobStub match =
                Prefixes.byName("job", prefix, matches, JobStub::id, found -> Jobs.table(found, api.spansNamespaces()));
        ApiClient scoped = api.inNamespace(match.namespace());
        return new FoundJob(
                scoped, match.id(), scoped.at("/v1/job/{}", match.id()).get());
    }

    JobView view() {
        return reply.as(JobView.class);
    }

    Job job() {
        return view().job();
    }

    /** A route under the job's own, such as "/allocations". */
    public Call at(String suffix) {
        return api.at("/v1/job/{}" + suffix, id());
    }

    /** A request's body with the job's ID, which Nomad's servers want there as well as in the path. */
    Object naming(Record body) {
        Map<String, Object> fields = new TreeMap<>(JsonCodec.readMap(Object.class, JsonCodec.write(body)));
        fields.put("JobID", id());
        return fields;
    }
}
