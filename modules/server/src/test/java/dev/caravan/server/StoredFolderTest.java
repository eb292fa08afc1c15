package dev.caravan.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.acl.AclToken;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.variable.VariableKey;
import dev.caravan.model.volume.DynamicVolume;
import dev.caravan.protocol.RpcServer;
import dev.caravan.state.Refusal;
import dev.caravan.state.State;
import dev.caravan.state.backup.Backup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an agent of format version 1 left on disk, and saved, must open in every release. Never write the files anew. */
class StoredFolderTest {
    private static final Path GOLDEN = Path.of("src/test/resources/stored-format");

    @Test
    void versionOneFolderOpensWithItsSnapshotItsLogAndItsKeys(@TempDir Path folder) throws IOException {
        Path golden = GOLDEN.resolve("v1-server");
        try (Stream<Path> files = Files.walk(golden)) {
            for (Path file : files.skip(1).toList()) Files.copy(file, folder.resolve(golden.relativize(file)));
        }
        try (Server server = ServerTest.open(folder, ServerSettings.DEFAULT, 1000, new RpcServer())) {
            State state = onceLeading(server);
            assertThat(Stream.of("app/db", "app/late")
                            .map(path -> server.variables()
                                    .read(state, new VariableKey("default", path))
                                    .orElseThrow()
                                    .items()))
                    .containsExactly(Map.of("password", "correct-horse"), Map.of("after", "the snapshot"));
            holdsTheRest(state);
        }
    }

    @Test
    void versionOneSavedSnapshotOpens() throws IOException {
        State state = Backup.read(Files.readAllBytes(GOLDEN.resolve("v1.snap"))).state();
        assertThat(state.variables().all().map(each -> each.metadata().path())).containsExactly("app/db");
        holdsTheRest(state);
    }

    private static State onceLeading(Server server) {
        Instant deadline = Instant.now().plusSeconds(120);
        while (true) {
            try {
                return server.consistentState();
            } catch (Refusal refusal) {
                if (Instant.now().isAfter(deadline)) throw refusal;
            }
        }
    }

    private static void holdsTheRest(State state) {
        assertThat(state.acl().tokens().all().map(AclToken::secretId))
                .containsExactly("11111111-2222-3333-4444-555555555555");
        assertThat(state.volumes().all().map(DynamicVolume::name)).containsExactly("data");
        assertThat(state.allocations().all().map(Allocation::clientStatus)).containsExactly(ClientStatus.COMPLETE);
    }
}
