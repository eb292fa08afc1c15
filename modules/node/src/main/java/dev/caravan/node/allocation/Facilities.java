package dev.caravan.node.allocation;

import dev.caravan.drivers.Driver;
import dev.caravan.model.Id;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.node.config.NodeConfig;
import dev.caravan.node.consul.NodeConsul;
import dev.caravan.node.files.AllocFolder;
import dev.caravan.node.files.FolderChanges;
import dev.caravan.node.identity.TaskSocket;
import dev.caravan.node.network.Networks;
import dev.caravan.node.secret.SecretPlugins;
import dev.caravan.node.service.Prober;
import dev.caravan.node.session.Session;
import dev.caravan.node.session.Watches;
import dev.caravan.node.vault.NodeVault;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;

/**
 * What all allocations of a node share.
 *
 * @param allocFolder has no links in it
 * @param inherited the agent's environment, less the operator's deny list
 * @param remoteDisks known once the node connects, as is {@code taskApi}
 * @param asRoot whether the agent may mount
 */
public record Facilities(
        NodeConfig config,
        Path allocFolder,
        Map<String, Driver> drivers,
        Networks networks,
        Supplier<NodeProfile> profile,
        Map<String, String> inherited,
        Session session,
        CompletableFuture<RemoteDisks> remoteDisks,
        CompletableFuture<TaskSocket.Api> taskApi,
        Watches watches,
        NodeConsul consul,
        NodeVault vault,
        SecretPlugins secretPlugins,
        Prober prober,
        FolderChanges changes,
        TaskMetrics metrics,
        ScheduledExecutorService timers,
        boolean asRoot) {

    AllocFolder folderOf(Id allocation) {
        return new AllocFolder(allocFolder.resolve(allocation.toString()));
    }

    Path journalFolder() {
        return Journal.folderIn(config.stateFolder());
    }
}
