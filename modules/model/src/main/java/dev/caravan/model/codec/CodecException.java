package dev.caravan.model.codec;

import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.TokenStreamContext;
import tools.jackson.core.TokenStreamLocation;

/** Input that does not decode. The message begins with the path of the bad field, such as {@code Groups[0].Count}. */
public final class CodecException extends RuntimeException {
    private final int line;
    private final int column;

    CodecException(JsonParser at, String problem, @Nullable Throwable cause) {
        super(prefix(at.streamReadContext()) + problem, cause);
        TokenStreamLocation location = cause instanceof JacksonException jackson && jackson.getLocation() != null
                ? jackson.getLocation()
                : at.currentTokenLocation();
        this.line = Math.max(1, location.getLineNr());
        this.column = Math.max(1, location.getColumnNr());
    }

    CodecException(JacksonException cause) {
        super(cause.getOriginalMessage(), cause);
        this.line = 1;
        this.column = 1;
    }

    /** Where in JSON text the problem is, counted from 1. */
    public int line() {
        return line;
    }

    public int column() {
        return column;
    }

    private static String prefix(TokenStreamContext innermost) {
        StringBuilder path = new StringBuilder();
        for (TokenStreamContext context = innermost; context != null; context = context.getParent()) {
            if (context.inArray() && context.hasCurrentIndex()) {
                path.insert(0, "[" + context.getCurrentIndex() + "]");
            } else if (context.inObject() && context.currentName() != null) {
                path.insert(0, "." + context.currentName());
            }
        }
        return path.isEmpty() ? "" : path.substring(path.charAt(0) == '.' ? 1 : 0) + ": ";
    }
}
