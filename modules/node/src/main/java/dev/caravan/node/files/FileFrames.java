package dev.caravan.node.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Streams one file, and perhaps what is appended to it until it is deleted. */
final class FileFrames implements Frames {
    private final Path real;
    private final Tail tail;
    private boolean following;

    FileFrames(Path real, String shownName, Position position, @Nullable FolderChanges changes) throws IOException {
        this.real = real;
        following = changes != null;
        tail = new Tail(AllocFolder.parent(real), changes);
        try {
            tail.switchTo(real, shownName, position);
        } catch (IOException e) {
            tail.close();
            throw e;
        }
    }

    @Override
    public @Nullable Frame next() throws IOException, InterruptedException {
        while (true) {
            boolean deleted = !Files.exists(real, NOFOLLOW_LINKS);
            Frame frame = tail.read();
            if (frame != null || !following) return frame;
            if (deleted) {
                following = false;
                return tail.event("file deleted");
            }
            if (!tail.awaitChange()) return Frame.HEARTBEAT;
        }
    }

    @Override
    public void close() throws IOException {
        tail.close();
    }
}
