package dev.caravan.agent.logging;

import java.time.OffsetDateTime;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;

/**
 * The logger of one class. Libraries tell of routine in more words than an operator wants, so only their errors show;
 * their warnings count as debugging, and their information as tracing.
 */
final class NamedLogger extends LegacyAbstractLogger {
    private static final String OURS = "dev.caravan.";

    private final transient Logging logging;
    private final boolean library;
    private final String module;

    NamedLogger(String name, Logging logging) {
        this.name = name;
        this.logging = logging;
        library = !name.startsWith(OURS);
        int end = name.lastIndexOf('.');
        module = library || end < OURS.length() ? name : name.substring(OURS.length(), end);
    }

    @Override
    public boolean isTraceEnabled() {
        return shows(Level.TRACE);
    }

    @Override
    public boolean isDebugEnabled() {
        return shows(Level.DEBUG);
    }

    @Override
    public boolean isInfoEnabled() {
        return shows(Level.INFO);
    }

    @Override
    public boolean isWarnEnabled() {
        return shows(Level.WARN);
    }

    @Override
    public boolean isErrorEnabled() {
        return shows(Level.ERROR);
    }

    @Override
    protected String getFullyQualifiedCallerName() {
        return NamedLogger.class.getName();
    }

    @Override
    protected void handleNormalizedLoggingCall(
            Level level,
            @Nullable Marker marker,
            @Nullable String pattern,
            Object @Nullable [] arguments,
            @Nullable Throwable failure) {
        String message = String.valueOf(MessageFormatter.basicArrayFormat(pattern, arguments));
        // A library's error is mostly the world's fault, such as a full disk, and its stack tells an operator nothing.
        boolean showsStack = !library || logging.threshold().compareTo(LogLevel.DEBUG) <= 0;
        logging.write(new LogLine(
                OffsetDateTime.now(ZoneId.systemDefault()),
                weigh(level),
                module,
                logging.locates() ? location() : "",
                failure == null || showsStack ? message : message + ": " + failure,
                showsStack ? failure : null));
    }

    private static String location() {
        return StackWalker.getInstance()
                .walk(frames -> frames.dropWhile(frame -> frame.getClassName().equals(NamedLogger.class.getName())
                                || frame.getClassName().startsWith("org.slf4j."))
                        .findFirst()
                        .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
                        .orElse(""));
    }

    private boolean shows(Level level) {
        LogLevel weight = weigh(level);
        return weight != LogLevel.OFF && weight.compareTo(logging.threshold()) >= 0;
    }

    private LogLevel weigh(Level level) {
        return switch (level) {
            case ERROR -> LogLevel.ERROR;
            case WARN -> library ? LogLevel.DEBUG : LogLevel.WARN;
            case INFO -> library ? LogLevel.TRACE : LogLevel.INFO;
            case DEBUG -> library ? LogLevel.OFF : LogLevel.DEBUG;
            case TRACE -> library ? LogLevel.OFF : LogLevel.TRACE;
        };
    }
}
