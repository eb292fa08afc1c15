package dev.caravan.node.template;

import dev.caravan.integrations.vault.VaultQuery;
import dev.caravan.integrations.vault.VaultSecret;
import dev.caravan.model.session.Query;
import dev.caravan.node.config.NodeConfig;
import dev.caravan.node.consul.TaskConsul;
import dev.caravan.node.environment.Environment;
import dev.caravan.node.files.AllocFolder;
import dev.caravan.node.files.FolderChanges;
import dev.caravan.node.session.Watches;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Where and for whom a task's templates are rendered.
 *
 * @param environment what {@code env} and the paths see; it lacks what templates themselves define
 * @param vault null if the task has no {@code vault} block
 */
public record TemplateSite(
        Query.Reader reader,
        AllocFolder folder,
        Environment environment,
        NodeConfig.Templating settings,
        Watches watches,
        FolderChanges changes,
        TaskConsul consul,
        @Nullable Function<VaultQuery, Source<VaultSecret>> vault) {
    String task() {
        return reader.task();
    }

    /** Where a template's {@code destination} is. An absolute one outside the allocation is rooted in the task. */
    Path destination(String written) throws IOException {
        String filled = environment.fill(written);
        Path path = folder.onHost(task(), filled);
        return confine(path.startsWith(folder.root()) ? path : Path.of(folder.task(task()) + "/" + filled));
    }

    /** Where a template's {@code source}, or the argument of {@code file}, is. */
    Path source(String name) throws IOException {
        return confine(folder.onHost(task(), name));
    }

    static byte[] read(Path real) throws IOException {
        try (InputStream in = Channels.newInputStream(AllocFolder.open(real))) {
            return in.readAllBytes();
        }
    }

    private Path confine(Path path) throws IOException {
        return settings.sandboxed() ? folder.confine(path) : new AllocFolder(Path.of("/")).confine(path);
    }
}
