package dev.caravan.integrations.consul;

import dev.caravan.linux.DurableFiles;
import dev.caravan.model.codec.CodecException;
import dev.caravan.model.codec.JsonCodec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The services that this agent may have left in Consul. Each is written down before it is registered, so that it is
 * removed even if the agent crashes, and nothing of anyone else's ever is. Used on the registrar's thread.
 */
final class Ledger {
    private static final Logger LOG = LoggerFactory.getLogger(Ledger.class);

    record Entry(String owner, String namespace) {}

    private final Path file;
    private final Map<String, Entry> entries = new TreeMap<>();
    private Map<String, Entry> saved = Map.of();

    Ledger(Path file) {
        this.file = file;
        try {
            saved = JsonCodec.readMap(Entry.class, Files.readAllBytes(file));
            entries.putAll(saved);
        } catch (NoSuchFileException _) {
            // It has never registered anything.
        } catch (IOException | CodecException e) {
            LOG.warn("cannot read {}, so services that have ended may stay in Consul: {}", file, e.getMessage());
        }
    }

    /** By the services' IDs. Changes last once they are saved. */
    Map<String, Entry> entries() {
        return entries;
    }

    /** A full disk is logged and outlived, since services matter more than tidiness. */
    void save() {
        if (entries.equals(saved)) return;

        try {
            // Synced, since Consul's own record of a service outlasts a power cut.
            DurableFiles.write(file, JsonCodec.write(entries));
            saved = new TreeMap<>(entries);
        } catch (IOException e) {
            LOG.warn("cannot write {}: {}", file, e.toString());
        }
    }
}
