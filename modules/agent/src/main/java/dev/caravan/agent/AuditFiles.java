package dev.caravan.agent;

import dev.caravan.agent.config.AgentConfig;
import dev.caravan.agent.config.AuditSection;
import dev.caravan.agent.logging.LogFile;
import dev.caravan.api.audit.Audit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The audit log's files. A reload opens them anew, so they can also be rotated from outside. */
final class AuditFiles implements Supplier<Audit>, Reloader.Part, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(AuditFiles.class);

    private volatile Audit audit;
    private List<FileSink> sinks;

    /** @throws IOException with a message for the operator */
    AuditFiles(AuditSection section) throws IOException {
        sinks = checked(section);
        audit = new Audit(List.copyOf(sinks), section.filters());
    }

    @Override
    public Audit get() {
        return audit;
    }

    @Override
    public Runnable prepare(AgentConfig next) throws IOException {
        List<FileSink> fresh = checked(next.audit());
        return () -> replace(fresh, next.audit().filters());
    }

    private synchronized void replace(List<FileSink> fresh, List<Audit.Filter> filters) {
        audit = new Audit(List.copyOf(fresh), filters);
        close();
        sinks = fresh;
    }

    @Override
    public synchronized void close() {
        sinks.forEach(FileSink::retire);
    }

    private static List<FileSink> checked(AuditSection section) throws IOException {
        for (AuditSection.Sink sink : section.sinks()) {
            try {
                open(sink).close();
            } catch (IOException e) {
                throw new IOException("cannot open the audit log " + sink.path() + ": " + e.getMessage(), e);
            }
        }
        return section.sinks().stream().map(FileSink::new).toList();
    }

    private static LogFile open(AuditSection.Sink sink) throws IOException {
        Path folder = sink.path().getParent();
        if (folder != null && !Files.isDirectory(folder)) Files.createDirectories(folder);
        return new LogFile(sink.path(), sink.rotation(), sink.mode());
    }

    /** After a failure the file is opened again for the next line, so it mends itself once the disk has room. */
    private static final class FileSink implements Audit.Sink {
        private final AuditSection.Sink settings;
        private @Nullable LogFile file;
        private boolean failing;

        /** A request that was under way at a reload may still bring its second event. */
        private boolean retired;

        FileSink(AuditSection.Sink settings) {
            this.settings = settings;
        }

        @Override
        public boolean isEnforced() {
            return settings.enforced();
        }

        @Override
        public synchronized void write(byte[] line) throws IOException {
            try {
                if (file == null) file = open(settings);
                // The write that failed may have left part of a line.
                if (failing) file.write(new byte[] {'\n'});
                file.write(line);
                failing = false;
            } catch (IOException e) {
                if (!failing)
                    LOG.error("cannot write to the audit log: sink={} error=\"{}\"", settings.name(), e.getMessage());
                failing = true;
                throw e;
            } finally {
                if (failing || retired) release();
            }
        }

        synchronized void retire() {
            retired = true;
            release();
        }

        private void release() {
            try {
                if (file != null) file.close();
            } catch (IOException e) {
                LOG.warn("cannot close the audit log {}: {}", settings.path(), e.getMessage());
            }
            file = null;
        }
    }
}
