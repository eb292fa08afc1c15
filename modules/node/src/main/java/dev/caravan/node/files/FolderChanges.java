package dev.caravan.node.files;

import java.io.IOException;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells readers when something in a folder changes, through one inotify instance that is opened on first use. */
public final class FolderChanges implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(FolderChanges.class);

    private final Map<WatchKey, Set<Runnable>> subscribers = new HashMap<>();
    private @Nullable WatchService service;

    /** Runs {@code subscriber}, which must be quick, on every change. Returns the action that ends this. */
    public synchronized Runnable subscribe(Path folder, Runnable subscriber) {
        try {
            WatchKey key = folder.register(
                    service(),
                    StandardWatchEventKinds.ENTRY_CREATE,
                    StandardWatchEventKinds.ENTRY_MODIFY,
                    StandardWatchEventKinds.ENTRY_DELETE);
            subscribers.computeIfAbsent(key, _ -> new HashSet<>()).add(subscriber);
            return () -> unsubscribe(key, subscriber);
        } catch (IOException | ClosedWatchServiceException e) {
            LOG.debug("cannot watch {} for changes: {}", folder, e.toString());
            return () -> {};
        }
    }

    @Override
    public synchronized void close() throws IOException {
        if (service != null) service.close();
    }

    private synchronized void unsubscribe(WatchKey key, Runnable subscriber) {
        Set<Runnable> ofKey = subscribers.get(key);
        if (ofKey != null && ofKey.remove(subscriber) && ofKey.isEmpty()) {
            subscribers.remove(key);
            key.cancel();
        }
    }

    private WatchService service() throws IOException {
        if (service == null) {
            WatchService opened = FileSystems.getDefault().newWatchService();
            Thread.ofVirtual().name("folder-changes").start(() -> dispatch(opened));
            service = opened;
        }
        return service;
    }

    private void dispatch(WatchService from) {
        try {
            while (true) {
                WatchKey key = from.take();
                key.pollEvents();
                key.reset();
                subscribersOf(key).forEach(Runnable::run);
            }
        } catch (InterruptedException | ClosedWatchServiceException _) {
            // The node has stopped.
        }
    }

    private synchronized List<Runnable> subscribersOf(WatchKey key) {
        return List.copyOf(subscribers.getOrDefault(key, Set.of()));
    }
}
