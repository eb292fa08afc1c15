package dev.caravan.agent.logging;

import static java.util.Objects.requireNonNull;

import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.SimpleFormatter;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends what gRPC and the JDK write to {@code java.util.logging} to our log, in place of standard error. */
public final class JdkLogBridge {
    /** The JDK makes one instead of reading its logging properties, if and when its logging is first used. */
    public JdkLogBridge() {
        requireNonNull(LogManager.getLogManager().getLogger("")).addHandler(new Forwarder());
    }

    static void install() {
        System.setProperty("java.util.logging.config.class", JdkLogBridge.class.getName());
    }

    private static final class Forwarder extends Handler {
        @Override
        public void publish(LogRecord record) {
            Logger log = LoggerFactory.getLogger(String.valueOf(record.getLoggerName()));
            String message = new SimpleFormatter().formatMessage(record);
            if (record.getLevel().equals(Level.SEVERE)) log.error(message, record.getThrown());
            else if (record.getLevel().equals(Level.WARNING)) log.warn(message, record.getThrown());
            else log.info(message, record.getThrown());
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
    }
}
