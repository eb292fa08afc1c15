package dev.caravan.jobspec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.hcl.function.FileAccess;
import dev.caravan.hcl.source.HclException;
import dev.caravan.hcl.source.Source;
import dev.caravan.model.admission.Admission;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.job.Constraint;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.JobType;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JobFileTest {
    private static final String VARIABLES = """
            variable "name" { default = "default" }
            variable "tags" {
              type    = list(string)
              default = []
            }
            variable "size" {
              default = 1
              validation {
                condition     = var.size < 10
                error_message = "Keep it below ten."
              }
            }
            locals { text = "${var.name}/${var.size + 1}/${join(",", var.tags)}/${NOMAD_DC}" }
            job "j" {
              meta = { text = local.text }
            }
            """;

    private static JobFile withVariables(Map<String, String> flags, String file, Map<String, String> environment) {
        return Jobs.parse(VARIABLES, new Variables(flags, List.of(Source.of("prod.vars", file)), environment, true));
    }

    @Test
    void aFlagBeatsAFileWhichBeatsTheEnvironment() {
        JobFile file = withVariables(
                Map.of("name", "a=\"b\""),
                "name = \"file\"\nsize = 2",
                Map.of("NOMAD_VAR_size", "5", "NOMAD_VAR_tags", "[\"x\", 1]", "NOMAD_VAR_other", "secret"));

        assertThat(file.job().meta()).containsEntry("text", "a=\"b\"/3/x,1/${NOMAD_DC}");
        assertThat(file.submission().source()).isEqualTo(VARIABLES);
        assertThat(file.submission().variables()).endsWith("size = 2");
        assertThat(file.submission().variableFlags()).containsOnlyKeys("name", "size", "tags");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            size | 10  | Keep it below ten.
            size | big | a number is required
            sise | 1   | Did you mean "size"?
            tags | [   | -var tags:1
            """)
    void aBadVariableIsNamed(String name, String value, String message) {
        assertThatThrownBy(() -> withVariables(Map.of(name, value), "", Map.of()))
                .hasMessageContaining(message);
    }

    @Test
    void anUnknownVariableIsLetThroughWhenNotStrict() {
        Variables variables = new Variables(Map.of("colour", "red"), List.of(), Map.of(), false);
        assertThat(Jobs.parse(VARIABLES, variables).job().id()).isEqualTo("j");
    }

    @Test
    void everyMistakeIsShownAtOnceWithItsPlace() {
        assertThatThrownBy(() -> Jobs.parse("""
                        job "j" {
                          priority = "high"
                          group "g" {
                            cuont = 1
                            update { stagger = "5 secs" }
                            update {}
                            task {
                              config = {}
                            }
                          }
                        }
                        """))
                .isInstanceOf(HclException.class)
                .hasMessageContainingAll(
                        "web.hcl:2:14: Unsuitable value: a number is required",
                        "web.hcl:4:5: An argument named \"cuont\" is not expected here. Did you mean \"count\"?",
                        "web.hcl:5:24: Unsuitable value: invalid duration",
                        "web.hcl:6:5: Duplicate update block",
                        "web.hcl:7:5: Missing label",
                        "web.hcl:8:7: An argument named \"config\" is not expected here. It is a block");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            '# nothing'                  | no job block
            job "a" {};job "b" {}        | web.hcl:2:1: A file can hold only one job
            variable "x" {};job "j" {}   | Unset variable "x"
            job "j" { type = file("x") } | no files here
            job "j" { type = local.x }   | web.hcl:1:
            {"ID": "j"}                  | -json
            """)
    void aFileThatIsNoJobIsRefused(String lines, String message) {
        assertThatThrownBy(() -> Jobs.parse(lines.replace(';', '\n'))).hasMessageContaining(message);
    }

    @Test
    void validationPointsAtTheLineOrElseAtTheBlock() {
        JobFile file = Jobs.parse("""
                job "j" {
                  vault {}
                  group "g" {
                    network {
                      port "a" {}
                      port "b" { static = 70000 }
                    }
                    task "t" {}
                  }
                }
                """);
        assertThat(file.explain(Jobs.problems(Admission.admit(file.job())).errors()))
                .isEqualTo("""
                web.hcl:8:5: group "g", task "t": missing driver
                  8 |     task "t" {}
                    |     ^^^^
                web.hcl:6:27: group "g", network 1, port "b": static must be between -1 and 65535, but is 70000
                  6 |       port "b" { static = 70000 }
                    |                           ^^^^^""");
    }

    @Test
    void shorthandsMeanWhatTheyDoInNomad() {
        Job job = Jobs.parse("""
                        job short {
                          id = "other"
                          vault { role = "shared" }
                          constraint { distinct_hosts = true }
                          constraint {
                            attribute = attr.kernel.version
                            semver    = ">= 4"
                          }
                          group "g" {}
                          task "alone" {
                            config {
                              sysctl = { a = 16 }
                              labels = merge({ b = 1.5 })
                              dynamic "mount" {
                                for_each = ["x"]
                                labels   = [mount.value]
                                content { readonly = true }
                              }
                            }
                          }
                        }
                        """).job();

        Task task = job.taskGroups().getFirst().tasks().getFirst();
        assertThat(List.of(job.id(), job.name(), task.vault().role())).containsExactly("other", "short", "shared");
        assertThat(job.taskGroups()).extracting(TaskGroup::name).containsExactly("alone", "g");
        assertThat(job.constraints())
                .map(Constraint::toString)
                .containsExactly(" distinct_hosts true", "${attr.kernel.version} semver >= 4");
        assertThat(JsonCodec.writeString(task.config()))
                .isEqualTo(
                        "{\"labels\":{\"b\":1.5},\"mount\":[{\"x\":[{\"readonly\":true}]}],\"sysctl\":[{\"a\":16}]}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\"Job\": {\"ID\": \"é\", \"Version\": 3}}", "\ufeff{\"id\":\r\n\"é\", \"Novel\": []}"})
    void aJsonJobNeedsNoWrapper(String json) {
        assertThat(JobFile.parseJson(Source.decode("j.json", json.getBytes(UTF_8)))
                        .job()
                        .id())
                .isEqualTo("é");
    }

    @Test
    void aMistakeInJsonIsNamedByLineAndField() {
        assertThatThrownBy(() -> JobFile.parseJson(Source.of("j.json", "{\"Job\": {\n\"Priority\": \"high\"}}")))
                .hasMessageStartingWith("j.json:2:13: Invalid JSON job: Job.Priority: expected a number");
    }

    @Test
    void howAFileWasSavedMakesNoDifference() {
        String hcl = Jobs.with("task", "env { A = \"é\" }");
        JobFile.Options options = new JobFile.Options(Variables.NONE, FileAccess.refused("no"));
        for (byte[] saved : List.of(
                ("\ufeff" + hcl.replace("\n", "\r\n").strip()).getBytes(UTF_8),
                hcl.replace("é", "e\u0301").getBytes(UTF_8),
                ("# a comment\n" + hcl).replace('\n', '\r').getBytes(UTF_8),
                hcl.getBytes(StandardCharsets.UTF_16))) {
            assertThat(JobFile.parseHcl(Source.decode("j", saved), options).job())
                    .isEqualTo(Jobs.parse(hcl).job());
        }
    }

    @Test
    void aBlockAmongLocalsIsRefused() {
        assertThatThrownBy(() -> Jobs.parse("locals {\n  tags { a = 1 }\n}\n" + Jobs.with("job", "")))
                .hasMessageContaining("web.hcl:2:3: No block is expected here.");
    }

    @Test
    void nullLeavesADriversOptionUnset() {
        var task = Jobs.admitted("task", "config { command = null }")
                .taskGroups()
                .getFirst()
                .tasks()
                .getFirst();
        assertThat(task.config()).isEmpty();
    }

    record Pool(
            String description,
            Map<String, String> meta,
            @Nullable JobType jobType) {}

    @Test
    void otherSpecificationsBindToTheirRecords() {
        assertThat(RecordBinder.bind(Pool.class, Source.of("pool.hcl", "job_type = \"batch\"\nmeta = { a = 1 }")))
                .isEqualTo(new Pool("", Map.of("a", "1"), JobType.BATCH));
    }
}
