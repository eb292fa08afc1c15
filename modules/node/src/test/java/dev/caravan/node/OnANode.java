package dev.caravan.node;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** For tests that each take a node with no special settings. */
@Timeout(120)
abstract class OnANode {
    @TempDir
    Path folder;

    TestNode rig;
    FakeServer server;

    @BeforeEach
    void start() throws IOException {
        rig = new TestNode(folder);
        server = rig.server;
    }

    @AfterEach
    void stop() throws IOException {
        rig.close();
    }
}
