package dev.caravan.agent;

import static java.util.Objects.requireNonNull;

import dev.caravan.api.http.Router;
import dev.caravan.hcl.function.FileAccess;
import dev.caravan.hcl.source.Source;
import dev.caravan.jobspec.JobFile;
import dev.caravan.jobspec.Variables;
import dev.caravan.model.admission.Admission;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.codec.WireNames;
import dev.caravan.model.job.Job;
import dev.caravan.model.validation.JobValidator;
import dev.caravan.model.validation.Problems;
import dev.caravan.model.view.AllocationStub;
import dev.caravan.model.view.AllocationView;
import dev.caravan.model.view.JobBodies;
import dev.caravan.model.view.ResourcesView;
import dev.caravan.text.HostPort;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The jobs of {@code -job}: registers each through the agent's own API, and prints where it can be reached. */
final class StartupJobs {
    private static final Logger LOG = LoggerFactory.getLogger(StartupJobs.class);

    private StartupJobs() {}

    /** Before anything starts, so that a mistake in a file stops the agent with nothing done. */
    static List<JobFile> read(List<Path> files) throws IOException {
        List<JobFile> jobs = new ArrayList<>();
        var variables = new Variables(Map.of(), List.of(), System.getenv(), true);
        for (Path file : files) {
            if (!Files.isReadable(file)) throw new IOException("cannot read the job file " + file);
            Source source = Source.read(file);
            JobFile job = file.toString().endsWith(".json")
                    ? JobFile.parseJson(source)
                    : JobFile.parseHcl(source, new JobFile.Options(variables, FileAccess.from(Path.of(""))));
            Problems problems = JobValidator.check(Admission.admit(job.job()), JobValidator.Settings.LOOSEST);
            if (problems.hasErrors()) throw new IOException(job.explain(problems.errors()));
            jobs.add(job);
        }
        return jobs;
    }

    static void run(List<JobFile> files, Router api) {
        for (JobFile file : files) Thread.startVirtualThread(() -> run(file, new LocalApi(api)));
    }

    private static void run(JobFile file, LocalApi api) {
        Job job = Admission.canonicalize(file.job());
        try {
            var registered = api.put(
                    "/v1/jobs",
                    new JobBodies.Register(file.job(), file.submission(), false, 0, false, false, 0),
                    JobBodies.Registered.class);
            if (!registered.warnings().isEmpty()) LOG.warn("job {}: {}", job.id(), registered.warnings());
            if (registered.evalId() == null) {
                System.out.printf("==> Job \"%s\" is registered%n", job.id());
            } else {
                announce(job, api);
            }
        } catch (IOException e) {
            LOG.error("cannot run job {}: {}", job.id(), e.getMessage());
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private static void announce(Job job, LocalApi api) throws IOException, InterruptedException {
        AllocationStub first = api.watch(
                List.of("v1", "job", job.id(), "allocations"),
                job.namespace(),
                body -> JsonCodec.readList(AllocationStub.class, body).stream()
                        .filter(stub -> stub.desiredStatus() == DesiredStatus.RUN
                                && stub.clientStatus() != ClientStatus.PENDING)
                        .reduce((_, later) -> later));
        ResourcesView given = requireNonNull(api.get("/v1/allocation/" + first.id(), AllocationView.class)
                .stub()
                .allocatedResources());
        String addresses =
                given.shared().ports().stream().map(StartupJobs::describe).collect(Collectors.joining());
        System.out.printf("==> Job \"%s\" is %s%s%n", job.id(), WireNames.of(first.clientStatus()), addresses);
    }

    private static String describe(ResourcesView.PortMapping port) {
        String address = new HostPort(port.hostIp(), port.value()).toString();
        return port.label().matches("https?")
                ? " at " + port.label() + "://" + address
                : ", with port " + port.label() + " at " + address;
    }
}
