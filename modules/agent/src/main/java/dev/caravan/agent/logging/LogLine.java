package dev.caravan.agent.logging;

import dev.caravan.model.codec.JsonCodec;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One entry of the log.
 *
 * @param module the part of Caravan or the library that it comes from
 * @param location the source file and line; empty if no one asked for that
 */
record LogLine(
        OffsetDateTime time,
        LogLevel level,
        String module,
        String location,
        String message,
        @Nullable Throwable failure) {
    private static final DateTimeFormatter TEXT_TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSXX", Locale.ROOT);
    private static final DateTimeFormatter JSON_TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSSXXX", Locale.ROOT);

    String format(boolean asJson, boolean withLocation) {
        return asJson ? json(withLocation && !location.isEmpty()) : text(withLocation && !location.isEmpty());
    }

    /** Further lines of a message are indented, so that a job's text cannot pass for an entry. */
    private String text(boolean located) {
        String tag = "[" + level + "]" + (level.name().length() < "DEBUG".length() ? "  " : " ");
        String body = failure == null ? message : message + "\n" + stackTrace(failure);
        return TEXT_TIME.format(time) + " " + tag + (located ? location + ": " : "") + module + ": "
                + body.replace("\r", "").replace("\n", "\n    ") + "\n";
    }

    private String json(boolean located) {
        var fields = new LinkedHashMap<String, String>();
        if (located) fields.put("@caller", location);
        fields.put("@level", level.name().toLowerCase(Locale.ROOT));
        fields.put("@message", message);
        fields.put("@module", module);
        fields.put("@timestamp", JSON_TIME.format(time));
        if (failure != null) fields.put("error", stackTrace(failure));
        return JsonCodec.writeString(fields) + "\n";
    }

    private static String stackTrace(Throwable failure) {
        var text = new StringWriter();
        failure.printStackTrace(new PrintWriter(text));
        return text.toString().strip();
    }
}
