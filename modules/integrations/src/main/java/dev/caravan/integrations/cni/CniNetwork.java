package dev.caravan.integrations.cni;

import dev.caravan.model.codec.CodecException;
import dev.caravan.model.codec.Document;
import dev.caravan.model.codec.JsonCodec;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A network configuration: the plugins that attach a namespace to a network, in their order.
 *
 * @param plugins each one's settings, as a tree of JSON
 */
public record CniNetwork(String name, String cniVersion, List<Map<String, Object>> plugins) {
    private static final Logger LOG = LoggerFactory.getLogger(CniNetwork.class);

    /** The networks in a folder, by name. Of two with one name, that of the first file holds. */
    public static Map<String, CniNetwork> loadAll(Path folder) {
        var networks = new TreeMap<String, CniNetwork>();
        for (Path file : filesIn(folder)) {
            try {
                CniNetwork network = parse(Files.readString(file));
                if (networks.putIfAbsent(network.name(), network) != null) {
                    LOG.warn("skipping {}: an earlier file defines the CNI network {}", file, network.name());
                }
            } catch (IOException | CodecException | IllegalArgumentException e) {
                LOG.warn("skipping {}: {}", file, e.getMessage());
            }
        }
        return networks;
    }

    /**
     * Reads a list of plugins, or the settings of a single one.
     *
     * @throws IllegalArgumentException if a name or a plugin's type is missing
     */
    public static CniNetwork parse(String json) {
        var root = new Document(JsonCodec.read(Object.class, json.replaceFirst("^\uFEFF", "")));
        String name = root.at("name").text();
        if (name.isEmpty()) throw new IllegalArgumentException("the network has no name");
        List<Map<String, Object>> plugins = root.at("plugins").value() == null
                ? List.of(root.members())
                : root.at("plugins").items().stream().map(Document::members).toList();
        if (plugins.isEmpty()
                || !plugins.stream().allMatch(plugin -> typeOf(plugin).matches("[^/]+"))) {
            throw new IllegalArgumentException("the network needs plugins, each with a type that names a program");
        }
        return new CniNetwork(name, root.at("cniVersion").text(), plugins);
    }

    /** The name of a plugin's program. */
    static String typeOf(Map<String, Object> plugin) {
        return new Document(plugin).at("type").text();
    }

    private static List<Path> filesIn(Path folder) {
        var files = new ArrayList<Path>();
        if (!Files.isDirectory(folder)) return files;
        try (DirectoryStream<Path> found = Files.newDirectoryStream(folder, "*.{conflist,conf,json}")) {
            found.forEach(files::add);
        } catch (IOException e) {
            LOG.warn("cannot list the CNI networks in {}: {}", folder, e.toString());
        }
        Collections.sort(files);
        return files;
    }
}
