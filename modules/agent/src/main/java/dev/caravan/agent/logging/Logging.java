package dev.caravan.agent.logging;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.api.monitor.AgentLog;
import dev.caravan.linux.Syslog;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.ILoggerFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The log of this process. Until it is configured, only warnings and errors show, on standard error. */
public final class Logging implements ILoggerFactory, AgentLog {
    private final Map<String, Logger> loggers = new ConcurrentHashMap<>();
    private final List<LogTail> tails = new ArrayList<>();
    private LogLevel level = LogLevel.WARN;

    /** The finest level that the agent or any monitor wants. */
    private volatile LogLevel threshold = level;

    private volatile boolean locates;
    private boolean showsLocation;
    private @Nullable Path path;
    private PrintStream console = System.err;
    private boolean json;
    private @Nullable LogFile file;
    private @Nullable Syslog syslog;

    Logging() {}

    /** The instance that slf4j has bound. */
    public static Logging current() {
        return (Logging) LoggerFactory.getILoggerFactory();
    }

    public synchronized void configure(LogOptions options, PrintStream out) throws IOException {
        if (file != null) file.close();
        path = options.file();
        try {
            var rotation = new LogFile.Rotation(options.rotateBytes(), options.rotateAfter(), options.keptFiles());
            file = path == null ? null : new LogFile(path, rotation, null);
        } catch (IOException e) {
            throw new IOException("cannot open the log_file: " + e.getMessage(), e);
        }
        console = out;
        Integer facility = options.syslogFacility();
        syslog = facility == null ? null : new Syslog("caravan", facility);
        json = options.json();
        showsLocation = options.withLocation();
        setLevel(options.level());
        JdkLogBridge.install();
    }

    public synchronized void setLevel(LogLevel newLevel) {
        level = newLevel;
        reconsider();
    }

    @Override
    public synchronized Optional<Tail> follow(String levelName, boolean asJson, boolean withLocation) {
        return LogLevel.named(levelName).map(wanted -> {
            LogTail tail = new LogTail(wanted, asJson, withLocation, this::forget);
            tails.add(tail);
            reconsider();
            return tail;
        });
    }

    @Override
    public synchronized Optional<Path> file() {
        return Optional.ofNullable(path);
    }

    private synchronized void forget(LogTail tail) {
        tails.remove(tail);
        reconsider();
    }

    private void reconsider() {
        threshold = tails.stream()
                .map(tail -> tail.level)
                .reduce(level, BinaryOperator.minBy(Comparator.<LogLevel>naturalOrder()));
        locates = showsLocation || tails.stream().anyMatch(tail -> tail.withLocation);
    }

    LogLevel threshold() {
        return threshold;
    }

    /** Whether anyone wants to know where a line comes from, which takes a walk up the stack. */
    boolean locates() {
        return locates;
    }

    @Override
    public Logger getLogger(String name) {
        return loggers.computeIfAbsent(name, _ -> new NamedLogger(name, this));
    }

    synchronized void write(LogLine line) {
        tails.forEach(tail -> tail.offer(line));
        if (line.level().compareTo(level) < 0) return;
        byte[] bytes = line.format(json, showsLocation).getBytes(UTF_8);
        console.write(bytes, 0, bytes.length);
        console.flush();
        if (syslog != null)
            syslog.write(
                    priorityOf(line.level()), json ? new String(bytes, UTF_8) : line.module() + ": " + line.message());
        try {
            if (file != null) file.write(bytes);
        } catch (IOException _) {
            // There is nowhere to say so but the console, which has the line.
        }
    }

    private static int priorityOf(LogLevel level) {
        return switch (level) {
            case TRACE -> Syslog.DEBUG;
            case DEBUG -> Syslog.INFO;
            case INFO -> Syslog.NOTICE;
            case WARN -> Syslog.WARNING;
            case ERROR, OFF -> Syslog.ERROR;
        };
    }
}
