package dev.caravan.cluster.gossip;

import dev.caravan.linux.DurableFiles;
import dev.caravan.model.codec.CodecException;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.text.HostPort;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The gossip addresses of the other servers, kept on disk so that a server finds them again when it restarts. */
final class Acquaintances {
    private static final Logger LOG = LoggerFactory.getLogger(Acquaintances.class);

    private final Path file;
    private List<HostPort> endpoints = List.of();
    private boolean forgotten;

    Acquaintances(Path file) {
        this.file = file;
        try {
            if (Files.exists(file)) endpoints = JsonCodec.readList(HostPort.class, Files.readAllBytes(file));
        } catch (IOException | CodecException e) {
            LOG.warn("cannot read {}, so the other servers must be joined again: {}", file, e.getMessage());
        }
    }

    synchronized List<HostPort> list() {
        return endpoints;
    }

    synchronized void remember(List<HostPort> current) {
        if (forgotten || current.equals(endpoints)) return;
        endpoints = List.copyOf(current);
        try {
            DurableFiles.write(file, JsonCodec.write(current));
        } catch (IOException e) {
            LOG.warn("cannot write {}: {}", file, e.getMessage());
        }
    }

    synchronized void forgetForGood() {
        remember(List.of());
        forgotten = true;
    }
}
