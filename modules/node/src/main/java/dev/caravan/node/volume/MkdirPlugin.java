package dev.caravan.node.volume;

import dev.caravan.model.volume.DynamicVolume;
import dev.caravan.node.files.AllocFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The built-in plugin: a plain folder, with the parameters mode, uid and gid. */
record MkdirPlugin(Path parent) implements VolumePlugin {
    private static final List<String> PARAMETERS = List.of("mode", "uid", "gid");

    @Override
    public String version() {
        return "0.0.1";
    }

    @Override
    public Made create(DynamicVolume volume) throws IOException {
        Map<String, Integer> settings = new TreeMap<>(Map.of("mode", 0700));
        for (var parameter : volume.parameters().entrySet()) {
            boolean isMode = parameter.getKey().equals("mode");
            if (!PARAMETERS.contains(parameter.getKey())
                    || !parameter.getValue().matches(isMode ? "[0-7]{1,5}" : "[0-9]{1,9}")) {
                throw new IOException("the mkdir plugin takes an octal mode, a uid and a gid, but not %s = \"%s\""
                        .formatted(parameter.getKey(), parameter.getValue()));
            }
            settings.put(parameter.getKey(), Integer.parseInt(parameter.getValue(), isMode ? 8 : 10));
        }
        Path folder = folderOf(volume);
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
            for (var setting : settings.entrySet())
                Files.setAttribute(folder, "unix:" + setting.getKey(), setting.getValue());
        }
        return new Made(folder.toString(), 0);
    }

    @Override
    public void delete(DynamicVolume volume) throws IOException {
        AllocFolder.deleteTree(folderOf(volume));
    }

    private Path folderOf(DynamicVolume volume) {
        return parent.resolve(volume.key().toString());
    }
}
