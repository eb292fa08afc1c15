package dev.caravan.jobspec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.model.job.Job;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JsonJobSyntaxTest {
    @Test
    void aJobInJsonSyntaxEqualsTheSameInNativeSyntax() {
        Job json = Jobs.parse("""
                {
                  "//": "a comment",
                  "variable": {"ports": {"type": "list(string)", "default": ["a", "b"]}},
                  "locals": {"count": "${length(var.ports)}"},
                  "job": [{"j": {
                    "constraint": [{"distinct_hosts": true}, {"attribute": "${meta.rack}", "value": "r"}],
                    "update": null,
                    "group": {"g": {
                      "count": "${local.count}",
                      "vault": {"role": "r"},
                      "network": {"dynamic": {"port": {
                        "for_each": "${var.ports}", "iterator": "p", "labels": ["${p.value}"], "content": {}
                      }}},
                      "task": {"t": {
                        "driver": "docker",
                        "env": {"A": "\\"${upper(\\"x\\")}\\"\\n\\\\ $${a} ${NOMAD_PORT_a}"},
                        "scaling": {"cpu": {}}
                      }}
                    }}
                  }}]
                }
                """).job();

        assertThat(json).isEqualTo(Jobs.parse("""
                job "j" {
                  constraint { distinct_hosts = true }
                  constraint {
                    attribute = "${meta.rack}"
                    value = "r"
                  }
                  group "g" {
                    count = 2
                    vault { role = "r" }
                    network {
                      port "a" {}
                      port "b" {}
                    }
                    task "t" {
                      driver = "docker"
                      env { A = "\\"X\\"\\n\\\\ $${a} ${NOMAD_PORT_a}" }
                      scaling "cpu" {}
                    }
                  }
                }
                """).job());
    }

    @Test
    void anObjectInADriversConfigStaysAnObject() {
        Job job = Jobs.parse("""
                {"job": {"j": {"task": {"t": {"config": {"labels": {"a": "b"}}}}}}}""").job();
        assertThat(job.taskGroups().getFirst().tasks().getFirst().config()).containsEntry("labels", Map.of("a", "b"));
    }

    @Test
    void mistakesAreNamedWithTheirPlaces() {
        assertThatThrownBy(() -> Jobs.parse("{\"job\": {\"j\": {\n\"update\": 1,\n\"region\": \"${a\"}}}"))
                .hasMessageContaining("web.hcl:2:11: A block is expected")
                .hasMessageContaining("web.hcl:3:11, in the string");
    }

    @Test
    void aJobInTheFormOfTheApiPointsToTheFlag() {
        assertThatThrownBy(() -> Jobs.parse("{\"Job\": {\"ID\": \"j\"}}")).hasMessageContaining("Give -json");
    }
}
