package dev.caravan.api.job;

import static dev.caravan.acl.Capability.PARSE_JOB;
import static dev.caravan.acl.Capability.PLAN_JOB;
import static dev.caravan.acl.Capability.READ_JOB;
import static dev.caravan.acl.Capability.REGISTER_JOB;
import static dev.caravan.acl.Capability.SENTINEL_OVERRIDE;
import static dev.caravan.acl.Capability.SUBMIT_JOB;
import static dev.caravan.api.http.Permission.inNamespace;
import static dev.caravan.api.http.Permission.inNamespaceOf;
import static java.util.Objects.requireNonNull;

import dev.caravan.acl.Acl;
import dev.caravan.acl.Capability;
import dev.caravan.api.http.HttpError;
import dev.caravan.api.http.Permission;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.hcl.function.FileAccess;
import dev.caravan.hcl.source.HclException;
import dev.caravan.hcl.source.Source;
import dev.caravan.jobspec.JobFile;
import dev.caravan.jobspec.Variables;
import dev.caravan.model.admission.Admission;
import dev.caravan.model.diff.JobDiff;
import dev.caravan.model.eval.PlanAnnotations;
import dev.caravan.model.job.Job;
import dev.caravan.model.periodic.Launches;
import dev.caravan.model.validation.Problem;
import dev.caravan.model.validation.Problems;
import dev.caravan.model.version.StoredJob;
import dev.caravan.model.view.AllocationStub;
import dev.caravan.model.view.JobBodies;
import dev.caravan.server.Server;
import dev.caravan.server.job.Jobs;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** The routes that take a whole job: parsing, validating, planning and registering it. */
public record JobFileRoutes(Server server) {
    public static final FileAccess NO_FILES =
            FileAccess.refused("file functions are disabled over HTTP, as they would read the agent's files");
    /** What the bodies of all these routes share. */
    private record Submitted(@Nullable Job job, boolean policyOverride) {}

    public List<Route> routes() {
        Permission register = toSubmit(REGISTER_JOB, JobPermissions::mayUseWhatItNames);
        Permission plan = toSubmit(PLAN_JOB, (_, _) -> true);
        return List.of(
                Route.put("/v1/jobs/parse", inNamespace(PARSE_JOB, SUBMIT_JOB), JobFileRoutes::parse),
                Route.put(
                        "/v1/validate/job",
                        inNamespaceOf(
                                request -> jobIn(request, request.json(Submitted.class))
                                        .map(JobPermissions::namespaceOf),
                                READ_JOB),
                        this::validate),
                Route.put("/v1/job/*job/plan", plan, this::plan),
                Route.put("/v1/jobs", register, this::register),
                Route.put("/v1/job/*job", register, this::register));
    }

    private static Optional<Job> jobIn(Request request, Submitted body) {
        return Optional.ofNullable(body.job()).map(job -> withNamespace(request, job));
    }

    /** @param narrow the capability that will do in place of submit-job */
    private static Permission toSubmit(Capability narrow, BiPredicate<Acl, Job> mayUseWhatItNames) {
        return request -> {
            Acl acl = request.acl();
            if (acl.isManagement()) return true;
            if (!acl.allowsInSomeNamespace(SUBMIT_JOB) && !acl.allowsInSomeNamespace(narrow)) return false;
            Submitted body = request.json(Submitted.class);
            Job job = jobIn(request, body).orElseThrow(() -> HttpError.badRequest("Job must be specified"));
            String namespace = JobPermissions.namespaceOf(job);
            return (acl.allows(namespace, SUBMIT_JOB) || acl.allows(namespace, narrow))
                    && (!body.policyOverride() || acl.allows(namespace, SENTINEL_OVERRIDE))
                    && mayUseWhatItNames.test(acl, job);
        };
    }

    private static Reply parse(Request request) {
        JobBodies.Parse body = request.json(JobBodies.Parse.class);
        if (body.jobHcl().isBlank()) throw HttpError.badRequest("Job spec is empty");
        try {
            var variables = new Variables(Map.of(), List.of(Source.of("variables", body.variables())), Map.of(), false);

            Job job = JobFile.parseHcl(Source.of("input.hcl", body.jobHcl()), new JobFile.Options(variables, NO_FILES))
                    .job();
            return Reply.json(request, body.canonicalize() ? Admission.canonicalize(job) : job);
        } catch (HclException e) {
            throw HttpError.badRequest("Failed to parse job: " + e.getMessage());
        }
    }

    private Reply validate(Request request) {
        Job job = request.json(JobBodies.Register.class).job();
        if (job == null) throw HttpError.badRequest("Job must be specified");
        Problems problems = server.jobs().admit(withNamespace(request, job)).problems();
        return Reply.json(
                request,
                new JobBodies.Validated(
                        false,
                        problems.errors().stream().map(Problem::message).toList(),
                        problems.errorText(),
                        problems.warningText()));
    }

    private Reply register(Request request) {
        JobBodies.Register body = request.json(JobBodies.Register.class);
        var options = new Jobs.Options(
                body.enforceIndex() ? body.jobModifyIndex() : null,
                body.evalPriority(),
                body.preserveCounts(),
                body.preserveResources());
        Jobs.Registered done = JobPermissions.jobsFor(request, server)
                .register(submitted(request, body.job()), body.submission(), options);
        return Reply.json(
                        request,
                        new JobBodies.Registered(
                                done.evaluation(),
                                done.evaluation() == null ? 0 : done.index(),
                                done.spec().jobModifyIndex(),
                                done.problems().warningText(),
                                done.index()))
                .atIndex(done.index());
    }

    private Reply plan(Request request) {
        JobBodies.PlanRequest body = request.json(JobBodies.PlanRequest.class);
        Jobs.Planned planned = server.jobs().plan(submitted(request, body.job()));
        StoredJob current = planned.current();
        Job job = planned.job();
        PlanAnnotations updates = planned.outcome().annotations();
        JobDiff diff = body.diff()
                ? JobDiff.between(current == null ? null : current.job(), job, true)
                        .withUpdates(labelled(updates))
                : null;
        Instant nextLaunch = job.launchesOnSchedule()
                ? Launches.of(requireNonNull(job.periodic()))
                        .nextAfter(Instant.now())
                        .orElse(null)
                : null;
        return Reply.json(
                        request,
                        new JobBodies.Planned(
                                diff,
                                new JobBodies.Annotations(
                                        updates,
                                        planned.preempted().stream()
                                                .map(AllocationStub::of)
                                                .toList()),
                                planned.outcome().failures(),
                                current == null ? 0 : current.spec().jobModifyIndex(),
                                nextLaunch,
                                planned.problems().warningText(),
                                planned.index()))
                .atIndex(planned.index());
    }

    /** The counts under the words by which a plan shows them. */
    private static Map<String, Map<String, Long>> labelled(PlanAnnotations annotations) {
        Map<String, Map<String, Long>> byGroup = new TreeMap<>();
        annotations.groups().forEach((group, updates) -> {
            Map<String, Long> counts = new TreeMap<>();
            counts.put("ignore", (long) updates.ignore());
            counts.put("create", (long) updates.place());
            counts.put("migrate", (long) updates.migrate());
            counts.put("destroy", (long) updates.stop());
            counts.put("canary", (long) updates.canary());
            counts.put("in-place update", (long) updates.inPlaceUpdate());
            counts.put("create/destroy update", (long) updates.destructiveUpdate());

            byGroup.put(group, counts);
        });
        return byGroup;
    }

    private Job submitted(Request request, @Nullable Job job) {
        if (job == null) throw HttpError.badRequest("Job must be specified");
        if (job.id().isEmpty()) throw HttpError.badRequest("Job ID hasn't been provided");
        request.requireMatch("job", job.id());
        return withNamespace(request, job);
    }

    private static Job withNamespace(Request request, Job job) {
        return request.param("namespace").isEmpty() ? job : job.withNamespace(request.namespace());
    }
}
