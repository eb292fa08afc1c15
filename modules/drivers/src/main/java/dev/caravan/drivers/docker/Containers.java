package dev.caravan.drivers.docker;

import dev.caravan.drivers.docker.engine.Engine;
import dev.caravan.drivers.docker.engine.EngineException;
import dev.caravan.drivers.docker.engine.Request;
import dev.caravan.model.codec.Document;
import dev.caravan.model.codec.Fields;
import dev.caravan.model.codec.JsonCodec;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes and removes this node's containers. Safe for any thread. */
record Containers(Engine engine, Ledger ledger, DockerSettings.Cleanup cleanup) {
    private static final Logger LOG = LoggerFactory.getLogger(Containers.class);
    private static final Duration CONFLICT_PAUSE = Duration.ofMillis(200);

    /** Returns the new container's ID. Names are unique to an allocation, so one in the way is an earlier run's. */
    String create(String name, Fields description, int attempts) throws IOException, InterruptedException {
        Request request =
                Request.post("containers", "create").query("name", name).body(description.toMap());
        for (int attempt = 0; ; attempt++) {
            try {
                return engine.call(request).at("Id").text();
            } catch (EngineException e) {
                if (!e.isConflict() || attempt >= attempts) throw e;
                Thread.sleep(CONFLICT_PAUSE.multipliedBy(attempt));
                remove(name);
            }
        }
    }

    void start(String container) throws IOException {
        engine.call(Request.post("containers", container, "start"));
    }

    Optional<Document> inspect(String container) throws IOException {
        return engine.find(Request.get("containers", container, "json"));
    }

    /** Kills it if need be. Its anonymous volumes go with it. */
    void remove(String container) throws IOException {
        try {
            engine.call(
                    Request.delete("containers", container).query("force", true).query("v", true));
        } catch (EngineException e) {
            // A conflict means that its removal has begun already.
            if (!e.isNotFound() && !e.isConflict()) throw e;
        }
    }

    /** Gives up an entry, and its container unless that is empty. What cannot be removed now is dangling. */
    void discard(String entry, String container) {
        try {
            try {
                if (!container.isEmpty()) remove(container);
            } finally {
                ledger.close(entry);
            }
        } catch (IOException e) {
            LOG.warn("cannot clean up after container {}: {}", container, e.getMessage());
        }
    }

    /** Removes the containers that this node made but has no entry for, as after a crash or an engine's outage. */
    void removeDangling() {
        String filter = JsonCodec.writeString(Map.of("label", List.of(Labels.OWNER + "=" + ledger.folder())));
        Request list = Request.get("containers", "json")
                .query("all", cleanup.containers())
                .query("filters", filter);
        try {
            for (Document container : engine.call(list).items()) {
                Instant created = Instant.ofEpochSecond(container.at("Created").number());
                if (ledger.has(container.at("Labels", Labels.ENTRY).text())) continue;
                if (created.plus(cleanup.grace()).isAfter(Instant.now())) continue;
                String id = container.at("Id").text();
                LOG.info("{} dangling container {}", cleanup.dryRun() ? "would remove" : "removing", id);
                if (!cleanup.dryRun()) remove(id);
            }
        } catch (IOException e) {
            LOG.warn("cannot remove dangling containers: {}", e.getMessage());
        }
    }
}
