package dev.caravan.jobspec;

import dev.caravan.hcl.function.FileAccess;
import dev.caravan.hcl.source.Source;
import dev.caravan.model.admission.Admission;
import dev.caravan.model.job.Job;
import dev.caravan.model.validation.JobValidator;
import dev.caravan.model.validation.Problems;

/** Small job files for tests. */
final class Jobs {
    private Jobs() {}

    static JobFile parse(String hcl) {
        return parse(hcl, Variables.NONE);
    }

    static JobFile parse(String hcl, Variables variables) {
        return JobFile.parseHcl(
                Source.of("web.hcl", hcl), new JobFile.Options(variables, FileAccess.refused("no files here")));
    }

    /**
     * A valid job "j" with a group "g" and a task "t".
     *
     * @param level "job", "group" or "task": where the extra text goes, in which a semicolon starts a new line
     */
    static String with(String level, String extra) {
        String lines = extra.replace("{ ", "{\n").replace(" }", "\n}").replace("; ", "\n");
        return """
                job "j" {
                  %s
                  group "g" {
                    %s
                    task "t" {
                      driver = "raw_exec"
                      %s
                    }
                  }
                }
                """.formatted(
                        level.equals("job") ? lines : "",
                        level.equals("group") ? lines : "",
                        level.equals("task") ? lines : "");
    }

    static Job admitted(String level, String extra) {
        return Admission.admit(parse(with(level, extra)).job());
    }

    static Problems problems(Job admitted) {
        return JobValidator.check(admitted, JobValidator.Settings.DEFAULT);
    }
}
