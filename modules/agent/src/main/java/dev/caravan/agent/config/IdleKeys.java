package dev.caravan.agent.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.caravan.model.Glob;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Says why each setting that nothing reads has no effect, from idle.txt. */
final class IdleKeys {
    private static final String UNEXPLAINED = "Caravan does not have this feature";

    private IdleKeys() {}

    /** One warning for each reason. */
    static List<String> explain(Stream<String> names) {
        List<String> idle = names.toList();
        if (idle.isEmpty()) return List.of();
        Map<String, String> reasons = load();
        Map<String, List<String>> byReason = new LinkedHashMap<>();
        for (String name : idle) {
            String reason = reasons.entrySet().stream()
                    .filter(entry -> Glob.matches(entry.getKey(), name))
                    .map(Map.Entry::getValue)
                    .findFirst()
                    .orElse(UNEXPLAINED);
            byReason.computeIfAbsent(reason, _ -> new ArrayList<>()).add(name);
        }
        return byReason.entrySet().stream()
                .map(entry -> String.join(", ", entry.getValue())
                        + (entry.getValue().size() == 1 ? " has" : " have") + " no effect: " + entry.getKey())
                .toList();
    }

    private static Map<String, String> load() {
        Map<String, String> reasons = new LinkedHashMap<>();
        try (InputStream in = requireNonNull(IdleKeys.class.getResourceAsStream("idle.txt"))) {
            String reason = UNEXPLAINED;
            for (String line : new String(in.readAllBytes(), UTF_8).lines().toList()) {
                if (line.startsWith(" ")) for (String name : line.strip().split(" ", -1)) reasons.put(name, reason);
                else if (!line.isBlank() && !line.startsWith("#")) reason = line;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return reasons;
    }
}
