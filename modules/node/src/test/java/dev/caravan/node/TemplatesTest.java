package dev.caravan.node;

import static dev.caravan.node.TestJobs.allocation;
import static dev.caravan.node.TestJobs.job;
import static dev.caravan.node.TestJobs.task;
import static dev.caravan.node.TestNode.IDLE;
import static dev.caravan.node.TestNode.events;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.AllocReport;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.service.ServiceRegistration;
import dev.caravan.model.session.Answer;
import dev.caravan.model.session.Query;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TemplatesTest extends OnANode {
    private static final String VALUE = "{{ with nomadVar `app` }}{{ .v }}{{ end }}";

    @Test
    void missingVariableHoldsTheTaskBackAndThenFillsItsEnvironment() throws Exception {
        Allocation allocation = run("echo $V; " + IDLE, template("V=" + VALUE, "secrets/env", "'Envvars': true,"));
        server.awaitReport(
                allocation, report -> events(report).contains("Template: Missing: nomad.var.block(app@default)"));

        rig.setVariable("app", Map.of("v", "1"));
        rig.awaitOutput(allocation, "1\n");
        rig.setVariable("app", Map.of("v", "2"));
        rig.awaitOutput(allocation, "1\n2\n");
    }

    @Test
    void changeModeFiresOnlyForOtherBytesAlsoAcrossAnAgentRestart() throws Exception {
        rig.setVariable("app", Map.of("v", "1"));
        String signal = "'ChangeMode': 'signal', 'ChangeSignal': 'SIGHUP',";
        String script = "trap 'echo hup $(cat local/out)' HUP; echo edited > local/fixed; echo up; " + IDLE;
        Allocation allocation = run(script, template(VALUE, "local/out", signal), template("x", "local/fixed", ""));
        rig.awaitOutput(allocation, "up\n");
        server.awaitStatus(allocation, ClientStatus.RUNNING);

        rig.stop();
        rig.setVariable("app", Map.of("v", "1", "unused", "x"));
        rig.start();
        rig.stop();
        rig.setVariable("app", Map.of("v", "2"));
        rig.start();

        rig.awaitOutput(allocation, "up\nhup 2\n");
        assertThat(rig.file(allocation, "t/local/fixed")).hasContent("edited");
    }

    @Test
    void fileFollowsAServiceAndAScriptSeesIt() throws Exception {
        String script =
                "'ChangeMode': 'script', 'ChangeScript': {'Command': '/bin/cp', 'Args': ['local/out', 'local/seen'], 'Timeout': 60000000000},";
        String text = "{{ range nomadService `sql.db` }}{{ .Address }}:{{ .Port }} {{ .Tags }}{{ else }}none{{ end }}";
        Allocation allocation = run(IDLE, template(text, "local/out", script));
        server.awaitStatus(allocation, ClientStatus.RUNNING);
        rig.awaitFile(allocation, "t/local/out", "none");

        server.answer(
                new Query.ServiceInstances("default", "db"),
                new Answer.Instances(List.of(instance(1, "sql"), instance(2, "other"))));

        rig.awaitFile(allocation, "t/local/seen", "10.0.0.1:1 [a sql]");
    }

    @Test
    void variableHasTheViewsThatNomadGivesIt() throws Exception {
        rig.setVariable("app", Map.of("b", "2", "a", "1"));
        String text =
                "{{ with nomadVar `app@default` }}{{ . }} {{ .Keys }} {{ .Tuples }} {{ .a.Value }}{{ .nope }} {{ .Metadata }} {{ toJSON . }}{{ end }}";

        Allocation allocation =
                run(IDLE, template("{{ file `local/in` }}", "local/out", ""), template(text, "local/in", ""));

        rig.awaitFile(allocation, "t/local/out", "map[a:1 b:2] [a b] [{a 1} {b 2}] 1 app {\"a\":\"1\",\"b\":\"2\"}");
    }

    @Test
    void brokenTemplateFailsItsTaskWithTheCause() throws Exception {
        Map<String, String> causes = Map.of(
                template("one\\n{{ nope }}", "local/out", ""), "local/out:2",
                template("{{ key `../x` }}", "local/out", ""), "invalid format",
                template("{{ file `../../../x` }}", "local/out", ""), "escapes",
                template("x", "../../x", ""), "escapes");

        for (Map.Entry<String, String> cause : causes.entrySet()) {
            AllocReport report = server.awaitStatus(run("true", cause.getKey()), ClientStatus.FAILED);
            assertThat(events(report))
                    .anyMatch(event -> event.contains("Template failed") && event.contains(cause.getValue()));
        }
    }

    private Allocation run(String script, String... templates) {
        return server.assign(allocation(
                job("service", "", task("t", script, "'Templates': [" + String.join(",", templates) + "],"))));
    }

    private static String template(String text, String destination, String more) {
        return "{%s 'EmbeddedTmpl': '%s', 'DestPath': '%s', 'Splay': 0}".formatted(more, text, destination);
    }

    private static ServiceRegistration instance(int port, String tag) {
        var id = new Id(0, port);
        return new ServiceRegistration(
                "id" + port, "db", "default", id, "dc1", "db", id, List.of(tag, "a"), "10.0.0.1", port, null, 1, 1);
    }
}
