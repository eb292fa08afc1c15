package dev.caravan.jobspec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.validation.Problems;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValidationTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            job   | type = "daemon"                                      | invalid type "daemon": use one of service, batch
            job   | priority = 101                                       | priority must be between [1, 100]
            job   | id = "a b"                                           | contains a space
            job   | periodic { crons = ["@daily"] }                      | only batch and sysbatch
            job   | type = "batch"; periodic { crons = ["often"] }       | invalid cron spec "often"
            job   | type = "batch"; update { canary = 1 }                | a batch job cannot have an update block
            job   | type = "system"; spread { attribute = "a" }          | system jobs cannot have a spread
            job   | constraint { attribute = "a"; regexp = "(" }         | invalid regular expression
            job   | constraint { attribute = "a"; regexp = "((a{999}){999}){999}" } | it is too large
            job   | constraint { attribute = node.id; value = "a" }      | unsupported attribute
            job   | affinity { attribute = "a"; value = 1; weight = 0 }  | weight cannot be zero
            group | count = -1                                           | count cannot be negative
            group | task "t" { driver = "x" }                            | task "t": duplicate
            group | task ".." { driver = "x" }                           | cannot be named ".."
            group | update { min_healthy_time = "6m" }                   | must be less than healthy_deadline (5m0s)
            group | restart { attempts = 400 }                           | do not fit in the interval
            group | reschedule { attempts = 10; unlimited = false; interval = "10m" } | make it at least 3h3m30s
            group | count = 5; scaling { min = 1; max = 3 }              | the maximum of 3
            group | network { port "a" { static = 1 }; port "b" { static = 1 } } | static port 1 is already reserved
            group | volume "v" { type = "csi"; source = "s" }            | needs an access mode
            group | service { name = "a_b" }                             | RFC 1123
            group | service { check { type = "tcp" } }                   | interval (0s) cannot be less than 1s
            group | service { connect { sidecar_service {} } }           | a sidecar needs one network
            task  | service { port = "htp" }                             | port label "htp" does not exist
            task  | resources { cpu = 5; cores = 1 }                     | cpu or cores
            task  | logs { max_files = 100 }                             | ephemeral_disk (300 MB)
            task  | kill_timeout = "-1s"                                 | kill_timeout cannot be negative
            task  | lifecycle { hook = "prestart" }                      | needs a main task
            task  | template { data = "x"; destination = "../../x" }     | escapes the allocation directory
            task  | volume_mount { volume = "v" }                        | undefined volume "v"
            task  | identity { ttl = "1h" }                              | cannot have a ttl
            """)
    void aFaultIsRefusedWithItsReason(String level, String hcl, String reason) {
        assertThat(Jobs.problems(Jobs.admitted(level, hcl)).errorText()).contains(reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            group | count = 2; update { max_parallel = 3 }   | max_parallel is greater
            group | max_client_disconnect = "1h"             | use lost_after
            task  | resources { memory_max = 900 }           | oversubscription is not enabled
            task  | identity { name = "x"; aud = ["a"] }     | without an expiration
            group | restart { attempts = -1 }                | counts as 0
            job   | multiregion {}                           | needs multiregion deployments, which Caravan does not support
            """)
    void whatIsUnwiseOrHasNoEffectIsAcceptedWithAWarning(String level, String hcl, String reason) {
        Problems problems = Jobs.problems(Jobs.admitted(level, hcl));
        assertThat(problems.errors()).isEmpty();
        assertThat(problems.warningText()).contains(reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            group | volume "v" { source = "s" }
            group | reschedule { attempts = 0; unlimited = false; delay_function = "linear" }
            group | reschedule { attempts = -1; unlimited = false }
            task  | service { check { type = "script"; command = "c"; task = "x"; interval = "1s"; timeout = "1s" } }
            """)
    void whatNomadLetsThroughIsAccepted(String level, String hcl) {
        assertThat(Jobs.problems(Jobs.admitted(level, hcl)).errors()).isEmpty();
    }
}
