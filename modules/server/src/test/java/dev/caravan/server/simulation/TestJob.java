package dev.caravan.server.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.hcl.function.FileAccess;
import dev.caravan.hcl.source.Source;
import dev.caravan.jobspec.JobFile;
import dev.caravan.jobspec.Variables;
import dev.caravan.model.admission.Admission;
import dev.caravan.model.codec.BinaryCodec;
import dev.caravan.model.job.Job;
import dev.caravan.model.validation.JobValidator;

/** A job for the simulation, written as HCL. Its release says how its tasks behave: see {@link SimulatedNode}. */
final class TestJob {
    private final String id;
    private final String type;
    private String release = "v1";
    private String jobBlocks = "";
    private String groupBlocks = "";
    private int count = 1;
    private int cpu = 100;
    private int memory = 100;

    private TestJob(String id, String type) {
        this.id = id;
        this.type = type;
    }

    static TestJob job(String type, String id) {
        return new TestJob(id, type);
    }

    static TestJob service(String id) {
        return job("service", id);
    }

    TestJob release(String name) {
        release = name;
        return this;
    }

    TestJob count(int allocations) {
        count = allocations;
        return this;
    }

    TestJob size(int cpuMhz, int memoryMb) {
        cpu = cpuMhz;
        memory = memoryMb;
        return this;
    }

    TestJob inJob(String hcl) {
        jobBlocks += hcl + "\n";
        return this;
    }

    TestJob inGroup(String hcl) {
        groupBlocks += hcl + "\n";
        return this;
    }

    /** @param settings attributes, with semicolons in place of line ends */
    static String block(String kind, String settings) {
        return kind + " {\n" + settings.replace(';', '\n') + "\n}";
    }

    TestJob update(String settings) {
        return inGroup(block("update", settings));
    }

    TestJob serving(String port) {
        return inGroup(block("network", block("port \"http\"", port)))
                .inGroup(block("service", "name = \"web\"; provider = \"nomad\"; port = \"http\""));
    }

    /** Its group alone, to be put into another job. */
    String asGroup(String name) {
        return """
                group "%s" {
                  count = %d
                  %s
                  task "t" {
                    driver = "raw_exec"
                    config { command = "%s" }
                    resources {
                      cpu    = %d
                      memory = %d
                    }
                  }
                }
                """.formatted(name, count, groupBlocks, release, cpu, memory);
    }

    Job build() {
        String hcl = "job \"%s\" {\ntype = \"%s\"\n%s%s}".formatted(id, type, jobBlocks, asGroup("g"));
        var options = new JobFile.Options(Variables.NONE, FileAccess.refused("no files"));
        Job job = Admission.admit(JobFile.parseHcl(Source.of(id, hcl), options).job());
        assertThat(JobValidator.check(job, JobValidator.Settings.DEFAULT).errors())
                .isEmpty();
        return BinaryCodec.read(Job.class, BinaryCodec.write(Job.class, job));
    }
}
