package dev.caravan.agent.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Loads every key that an agent knows, and keeps docs/config-reference.md equal to what that shows. */
class ConfigReferenceTest {
    private static final Path DOCS = Path.of("../../docs");
    private static final Path PAGE = DOCS.resolve("config-reference.md");
    private static final String NO_EFFECT = " no effect: ";
    private static final String INTRODUCTION = """
            # Configuration reference

            Every key of an agent's configuration, with the page that describes it, or why it has no effect here.
            Start with [configuring an agent](configuration.md).

            This page is made by loading each key, with
            `./test -Dquick -pl modules/agent -am -Dtest=ConfigReferenceTest -Dupdate`.
            """;

    /** The page about a block comes before those that only mention its keys. */
    private static final Map<String, String> HOME_PAGES = Map.of(
            "acl", "access-control",
            "audit", "security",
            "autopilot", "operations",
            "consul", "consul",
            "limits", "security",
            "telemetry", "monitoring",
            "tls", "security",
            "ui", "ui",
            "vault", "vault");

    private static final List<String> PAGES = List.of(
            "configuration", "security", "access-control", "operations", "monitoring", "consul", "vault", "drivers");

    @TempDir
    Path folder;

    private final StringBuilder page = new StringBuilder(INTRODUCTION);
    private final List<String> undocumented = new ArrayList<>();

    @Test
    void everyKeyIsDocumentedOrSaysWhyItDoesNothing() throws IOException {
        describe(Schema.load(), List.of());

        if (System.getProperty("update") != null) Files.writeString(PAGE, page);
        assertThat(undocumented).isEmpty();
        assertThat(Files.readString(PAGE).contentEquals(page))
                .as("docs/config-reference.md matches the keys; its introduction says how to update it")
                .isTrue();
    }

    private void describe(Schema block, List<String> path) throws IOException {
        List<String> keys = block.names().stream()
                .filter(name -> block.key(name) != null)
                .distinct()
                .toList();
        if (!keys.isEmpty()) {
            page.append("\n## %s\n\n| Key | Type | |\n|---|---|---|\n"
                    .formatted(
                            path.isEmpty()
                                    ? "Top level"
                                    : "`" + String.join(".", path).replace(".*", " \"NAME\"") + "`"));
        }
        for (String key : keys) {
            ValueKind kind = block.key(key);
            List<String> name = followedBy(path, key);
            String remark = whyIdle(name, kind).map("No effect: "::concat).orElse(null);
            page.append("| `%s` | %s | %s |\n"
                    .formatted(key, kind.name().toLowerCase(Locale.ROOT), remark != null ? remark : linkFor(name)));
        }
        for (String name : block.names()) {
            if (block.key(name) == null) describe(block.block(name), followedBy(path, name));
        }
    }

    private Optional<String> whyIdle(List<String> name, ValueKind kind) throws IOException {
        String text = name.getLast() + sampleOf(kind);
        for (String block : name.subList(0, name.size() - 1).reversed()) {
            text = block.equals(Schema.LABEL)
                    ? "\"raw_exec\" {\n" + text + "\n}"
                    : block + (text.startsWith("\"") ? " " + text : " {\n" + text + "\n}");
        }
        Path file = Files.writeString(folder.resolve("agent.hcl"), text);
        try {
            return AgentConfig.fromArguments(List.of("-dev", "-config=" + file), "").warnings().stream()
                    .filter(warning -> warning.contains(name.getLast()) && warning.contains(NO_EFFECT))
                    .map(warning -> warning.split(NO_EFFECT, 2)[1])
                    .findFirst();
        } catch (ConfigException e) {
            // Only a key that is used has its value judged.
            assertThat(e.getMessage()).as(text).doesNotContain("is not a key", "unknown");
            return Optional.empty();
        }
    }

    private static String sampleOf(ValueKind kind) {
        return switch (kind) {
            case TEXT -> " = \"x\"";
            case FLAG -> " = true";
            case NUMBER, DECIMAL -> " = 3";
            case DURATION -> " = \"30s\"";
            case LIST -> " = [\"x\"]";
            case MAP, ANY -> " { a = \"b\" }";
        };
    }

    private String linkFor(List<String> name) throws IOException {
        Pattern word = Pattern.compile("\\b" + name.getLast() + "\\b");
        for (String candidate : Stream.concat(Stream.ofNullable(HOME_PAGES.get(name.getFirst())), PAGES.stream())
                .toList()) {
            if (word.matcher(Files.readString(DOCS.resolve(candidate + ".md"))).find()) {
                return "[%s](%s.md)".formatted(candidate.replace('-', ' '), candidate);
            }
        }
        undocumented.add(String.join(".", name));
        return "";
    }

    private static List<String> followedBy(List<String> path, String name) {
        return Stream.concat(path.stream(), Stream.of(name)).toList();
    }
}
