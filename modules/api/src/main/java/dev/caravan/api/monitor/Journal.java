package dev.caravan.api.monitor;

import dev.caravan.api.http.HttpError;
import dev.caravan.model.Durations;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Reads an agent's unit from systemd's journal. */
final class Journal {
    private static final Duration DEFAULT_SPAN = Duration.ofDays(3);
    private static final String WORD = "[A-Za-z0-9:_@-]+";

    /** No pattern, and nothing that could pass for an option. A name with a dot must end as a service's does. */
    private static final Pattern UNIT = Pattern.compile("(?!-)" + WORD + "((\\." + WORD + ")*\\.service)?");

    private static final int LONGEST_UNIT = 255;

    private Journal() {}

    /** Closing the stream ends the program behind it. */
    static InputStream open(String unit, String since, boolean follow) throws IOException {
        Process process = new ProcessBuilder(command(unit, since, follow))
                .redirectErrorStream(true)
                .start();
        process.getOutputStream().close();
        return new FilterInputStream(process.getInputStream()) {
            @Override
            public void close() {
                process.destroy();
            }
        };
    }

    /** The right to read the agent's log is no right to read that of every other service. */
    static List<String> command(String unit, String since, boolean follow) {
        if (unit.length() > LONGEST_UNIT || !UNIT.matcher(unit).matches())
            throw HttpError.badRequest("\"%s\" is not the name of a systemd service".formatted(unit));
        if (!unit.contains("nomad") && !unit.contains("caravan"))
            throw HttpError.badRequest("the service's name must include \"nomad\" or \"caravan\"");
        List<String> command = new ArrayList<>(List.of(
                "journalctl",
                "--no-pager",
                "--unit=" + unit,
                "--since=-" + span(since).toSeconds() + "s"));
        if (follow) command.addAll(List.of("--follow", "--no-tail"));
        return command;
    }

    private static Duration span(String since) {
        try {
            return since.isEmpty() ? DEFAULT_SPAN : Durations.parse(since).abs();
        } catch (IllegalArgumentException e) {
            throw HttpError.badRequest("logs_since is not valid: " + e.getMessage());
        }
    }
}
