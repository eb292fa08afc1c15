package dev.caravan.jobspec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.diff.Change;
import dev.caravan.model.diff.FieldDiff;
import dev.caravan.model.diff.JobDiff;
import dev.caravan.model.diff.Replacement;
import dev.caravan.model.diff.TaskGroupDiff;
import dev.caravan.model.job.Job;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanTest {
    private static final Job BEFORE = Jobs.admitted("job", "");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            false | job   | priority = 60
            false | group | count = 3
            false | group | restart { attempts = 5 }
            false | task  | service { provider = "nomad" }
            false | task  | kill_signal = "SIGHUP"
            false | task  | logs { max_files = 3 }
            true  | job   | meta { a = 1 }
            true  | group | network { port "a" {} }
            true  | group | restart { render_templates = true }
            true  | group | task "x" { driver = "raw_exec" }
            true  | task  | env { A = 1 }
            true  | task  | resources { cpu = 101 }
            true  | task  | logs { disabled = true }
            """)
    void onlySomeChangesReplaceAllocations(boolean replaces, String level, String hcl) {
        assertThat(Replacement.replacesAllocation(BEFORE, Jobs.admitted(level, hcl), "g"))
                .isEqualTo(replaces);
    }

    @Test
    void theDiffHasNomadsShape() {
        Job before = Jobs.admitted("task", "config { args = [\"a\", \"b\"] }; env { GONE = 1 }");
        Job after = Jobs.admitted("task", "config { args = [\"a\", \"c\"] }");
        TaskGroupDiff group = JobDiff.between(before, after, true)
                .withUpdates(Map.of("g", Map.of("create/destroy update", 1L, "ignore", 0L)))
                .taskGroups()
                .getFirst();

        assertThat(JsonCodec.convert(Object.class, group)).isEqualTo(JsonCodec.read(Object.class, """
                {"Type": "Edited", "Name": "g", "Fields": null, "Objects": null, "Updates": {"create/destroy update": 1},
                 "Tasks": [{"Type": "Edited", "Name": "t", "Annotations": ["forces create/destroy update"],
                   "Fields": [{"Type": "Deleted", "Name": "Env[GONE]", "Old": "1", "New": "", "Annotations": null}],
                   "Objects": [{"Type": "Edited", "Name": "Config", "Objects": null, "Fields": [
                     {"Type": "None", "Name": "args[0]", "Old": "a", "New": "a", "Annotations": null},
                     {"Type": "Edited", "Name": "args[1]", "Old": "b", "New": "c", "Annotations": null}]}]}]}
                """));
    }

    @Test
    void aChangeOfOrderAloneIsShown() {
        String first = "action \"a\" { command = \"x\" }";
        String second = "action \"b\" { command = \"x\" }";
        JobDiff diff = JobDiff.between(
                Jobs.admitted("task", first + "; " + second), Jobs.admitted("task", second + "; " + first), true);
        assertThat(diff.taskGroups().getFirst().tasks().getFirst().fields())
                .containsExactly(new FieldDiff(Change.EDITED, "Actions order", "1, 2", "2, 1", List.of()));
    }
}
