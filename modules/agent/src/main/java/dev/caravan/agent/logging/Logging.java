package dev.caravan.agent.logging;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.ILoggerFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The log of this process. Until it is configured, only warnings and errors show, on standard error. */
public final class Logging implements ILoggerFactory {
    private final Map<String, Logger> loggers = new ConcurrentHashMap<>();
    private volatile LogLevel level = LogLevel.WARN;
    private PrintStream console = System.err;
    private boolean json;
    private @Nullable LogFile file;

    Logging() {}

    /** The instance that slf4j has bound. */
    public static Logging current() {
        return (Logging) LoggerFactory.getILoggerFactory();
    }

    public synchronized void configure(LogOptions options, PrintStream out) throws IOException {
        if (file != null) file.close();
        Path path = options.file();
        try {
            file = path == null ? null : new LogFile(path, options);
        } catch (IOException e) {
            throw new IOException("cannot open the log_file: " + e.getMessage(), e);
        }
        console = out;
        json = options.json();
        level = options.level();
        JdkLogBridge.install();
    }

    public LogLevel level() {
        return level;
    }

    public void setLevel(LogLevel newLevel) {
        level = newLevel;
    }

    @Override
    public Logger getLogger(String name) {
        return loggers.computeIfAbsent(name, _ -> new NamedLogger(name, this));
    }

    synchronized void write(LogLine line) {
        byte[] bytes = (json ? line.json() : line.text()).getBytes(UTF_8);
        console.write(bytes, 0, bytes.length);
        console.flush();
        try {
            if (file != null) file.write(bytes);
        } catch (IOException _) {
            // There is nowhere to say so but the console, which has the line.
        }
    }
}
