package dev.caravan.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.cli.output.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps docs/cli-reference.md equal to what the commands' own help says. */
class CliReferenceTest {
    private static final Path PAGE = Path.of("../../docs/cli-reference.md");
    private static final Pattern LISTED = Pattern.compile("(?m)^ {4}(\\S+) {4,}(.+)$");
    private static final String INTRODUCTION = """
            # Command reference

            Every command, with its own options. [The command line](cli.md) has those that all share, and the exit codes.

            This page is made from the commands' help, by
            `./test -Dquick -pl modules/cli -am -Dtest=CliReferenceTest -Dupdate`.
            """;

    @Test
    void theReferenceIsCurrent() throws IOException {
        StringBuilder page = new StringBuilder(INTRODUCTION);
        describe(List.of(), "", page);

        if (System.getProperty("update") != null) Files.writeString(PAGE, page);
        assertThat(Files.readString(PAGE).contentEquals(page))
                .as("docs/cli-reference.md matches the help; its introduction says how to update it")
                .isTrue();
    }

    private static void describe(List<String> command, String summary, StringBuilder page) {
        String help = helpOf(command);
        boolean isGroup = help.contains("\nSubcommands:\n");
        if (command.size() == 1 || (!isGroup && !command.isEmpty())) {
            page.append("\n%s `%s`\n".formatted(command.size() == 1 ? "##" : "###", String.join(" ", command)));
        }
        if (!isGroup) {
            String own = help.split("\n\nGeneral options:", 2)[0].strip().replace("\n\n  -", "\n  -");
            page.append("\n```text\n").append(own).append("\n```\n");
            // The one command that also has a subcommand, which no list shows.
            if (command.equals(List.of("monitor"))) describe(followedBy(command, "export"), "", page);
            return;
        }
        if (command.size() == 1) page.append('\n').append(summary).append(".\n");
        LISTED.matcher(help)
                .results()
                .sorted(Comparator.comparing(row -> row.group(1)))
                .forEach(row -> describe(followedBy(command, row.group(1)), row.group(2), page));
    }

    private static String helpOf(List<String> command) {
        var output = new ByteArrayOutputStream();
        var terminal = new Terminal(InputStream.nullInputStream(), output, output, Map.of(), Terminal.Attended.NONE);
        PrintStream standard = System.out;
        System.setOut(new PrintStream(output, true, UTF_8)); // where `agent` prints
        try {
            assertThat(Main.run(terminal, followedBy(command, "-help")))
                    .as("%s -help", command)
                    .isZero();
        } finally {
            System.setOut(standard);
        }
        return output.toString(UTF_8);
    }

    private static List<String> followedBy(List<String> words, String last) {
        return Stream.concat(words.stream(), Stream.of(last)).toList();
    }
}
