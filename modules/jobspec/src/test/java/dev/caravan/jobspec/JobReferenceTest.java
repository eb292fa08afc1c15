package dev.caravan.jobspec;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class JobReferenceTest {
    private static final Path PAGE = Path.of("../../docs/job-reference.md");

    @Test
    void theReferenceIsCurrent() throws IOException {
        String expected = JobReference.generate();
        if (System.getProperty("update") != null) {
            Files.writeString(PAGE, expected);
        }
        assertThat(Files.readString(PAGE).equals(expected))
                .as("docs/job-reference.md matches the model; its introduction says how to update it")
                .isTrue();
    }
}
