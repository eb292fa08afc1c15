package dev.caravan.api.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.model.Glob;
import dev.caravan.model.codec.JsonCodec;
import java.io.IOException;
import java.util.List;

/**
 * Where audit events go, and which are left out.
 *
 * @param sinks none if the audit log is off
 */
public record Audit(List<Sink> sinks, List<Filter> filters) {
    public static final Audit OFF = new Audit(List.of(), List.of());

    /** Takes lines from any thread. */
    public interface Sink {
        void write(byte[] line) throws IOException;

        /** Whether a request fails if its event cannot be written. */
        boolean isEnforced();
    }

    /** Leaves out the events that match a pattern in each of the lists. */
    public record Filter(List<String> endpoints, List<String> stages, List<String> operations) {
        boolean matches(String path, String stage, String method) {
            return Glob.matchesAny(endpoints, path)
                    && Glob.matchesAny(stages, stage)
                    && Glob.matchesAny(operations, method);
        }
    }

    public boolean isOn() {
        return !sinks.isEmpty();
    }

    boolean wants(String path, String stage, String method) {
        return filters.stream().noneMatch(filter -> filter.matches(path, stage, method));
    }

    /** False if the request may not go on. */
    boolean deliver(AuditEvent event) {
        byte[] line = (JsonCodec.writeString(event) + "\n").getBytes(UTF_8);
        boolean delivered = true;
        for (Sink sink : sinks) {
            try {
                sink.write(line);
            } catch (IOException _) {
                delivered &= !sink.isEnforced(); // the sink has logged why
            }
        }
        return delivered;
    }
}
