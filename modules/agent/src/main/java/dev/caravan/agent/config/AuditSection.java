package dev.caravan.agent.config;

import dev.caravan.agent.logging.LogFile;
import dev.caravan.api.audit.Audit;
import dev.caravan.model.Glob;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * The {@code audit} block.
 *
 * @param sinks none unless it is enabled
 */
public record AuditSection(List<Sink> sinks, List<Audit.Filter> filters) {
    private static final List<String> STAGES = List.of("OperationReceived", "OperationComplete");

    public record Sink(
            String name, Path path, boolean enforced, Set<PosixFilePermission> mode, LogFile.Rotation rotation) {}

    static AuditSection read(Settings audit, Path dataFolder) {
        if (!audit.flag("enabled", false)) {
            audit.acceptAll();
            return new AuditSection(List.of(), List.of());
        }
        Settings sinkBlocks = audit.block("sink");
        if (sinkBlocks.labelled().isEmpty()) sinkBlocks.block("audit");
        List<Sink> sinks = new ArrayList<>();
        sinkBlocks.labelled().forEach((name, block) -> {
            Sink sink = sink(name, block, dataFolder);
            if (sinks.stream().anyMatch(other -> other.path().equals(sink.path())))
                block.reject("path", "is that of another sink");
            sinks.add(sink);
        });
        return new AuditSection(
                sinks,
                audit.block("filter").labelled().values().stream()
                        .map(AuditSection::filter)
                        .toList());
    }

    private static Sink sink(String name, Settings sink, Path dataFolder) {
        oneOf(sink, "type", "file");
        oneOf(sink, "format", "json");
        return new Sink(
                name,
                sink.parsed("path", Path::of, dataFolder.resolve("audit/audit.log"))
                        .toAbsolutePath()
                        .normalize(),
                oneOf(sink, "delivery_guarantee", "enforced", "best-effort").equals("enforced"),
                sink.parsed("mode", AuditSection::permissions, permissions("0600")),
                new LogFile.Rotation(
                        sink.number("rotate_bytes", 0),
                        sink.duration("rotate_duration", Duration.ofHours(24)),
                        sink.number("rotate_max_files", 0)));
    }

    private static Audit.Filter filter(Settings filter) {
        oneOf(filter, "type", "HTTPEvent");
        for (String key : List.of("endpoints", "stages", "operations")) {
            if (filter.list(key).isEmpty())
                filter.caution(key, "is empty, so the filter leaves nothing out: \"*\" matches all");
        }
        for (String stage : filter.list("stages")) {
            if (STAGES.stream().noneMatch(known -> Glob.matches(stage, known)))
                filter.reject("stages", "has \"" + stage + "\", which is none of " + String.join(", ", STAGES));
        }
        return new Audit.Filter(filter.list("endpoints"), filter.list("stages"), filter.list("operations"));
    }

    /** The first word is the default. */
    private static String oneOf(Settings block, String key, String... words) {
        String given = block.text(key, words[0]);
        if (!List.of(words).contains(given))
            block.reject(key, "must be \"" + String.join("\" or \"", words) + "\", not \"" + given + "\"");
        return given;
    }

    private static Set<PosixFilePermission> permissions(String octal) {
        if (!octal.matches("0?[0-7]{3}"))
            throw new IllegalArgumentException("\"" + octal + "\" is not an octal mode such as \"0600\"");
        int bits = Integer.parseInt(octal, 8);
        var text = new StringBuilder("rwxrwxrwx");
        for (int i = 0; i < text.length(); i++) {
            if ((bits & (0x100 >> i)) == 0) text.setCharAt(i, '-');
        }
        return PosixFilePermissions.fromString(text.toString());
    }
}
