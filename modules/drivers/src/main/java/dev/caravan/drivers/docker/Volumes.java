package dev.caravan.drivers.docker;

import dev.caravan.drivers.DriverException;
import dev.caravan.drivers.Mount;
import dev.caravan.drivers.Options;
import dev.caravan.drivers.TaskLaunch;
import dev.caravan.model.codec.Fields;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a task's options mount in its container.
 *
 * @param binds each written {@code SOURCE:TARGET[:OPTIONS]}
 * @param driver if not empty, sources that are not paths name its volumes
 */
record Volumes(List<String> binds, String driver, List<Attachment> mounts) {
    /** A {@code mount} block, with all but its source in the engine's terms. */
    record Attachment(String type, String source, Fields fields) {}

    static Volumes read(Options options) {
        List<Attachment> mounts = Stream.concat(options.blocks("mount").stream(), options.blocks("mounts").stream())
                .map(Volumes::attachment)
                .toList();
        var volumes = new Volumes(options.texts("volumes"), options.text("volume_driver"), mounts);
        for (String bind : volumes.binds) {
            if (!bind.matches("[^:]+:[^:]+(:[^:]*)?")) {
                options.reject("volumes", "holds \"" + bind + "\", which is not SOURCE:TARGET[:OPTIONS]");
            }
        }
        return volumes;
    }

    /** Fields of {@code HostConfig}, for these, the task's own folders, and what the node grants. */
    Fields attach(TaskLaunch task, List<Mount> granted, DockerSettings settings) throws DriverException {
        if (!driver.isEmpty() && !settings.allowVolumes()) throw notEnabled("the volume driver \"" + driver + "\"");
        String label = settings.selinuxLabel();
        var allBinds = new ArrayList<String>();
        allBinds.add(bind(ownFolder(task.sharedFolder()), "/alloc", label));
        allBinds.add(bind(ownFolder(task.taskFolder().resolve("local")), "/local", label));
        allBinds.add(bind(ownFolder(task.taskFolder().resolve("secrets")), "/secrets", label));
        for (String written : binds) {
            String[] parts = written.split(":", -1);
            boolean named = !driver.isEmpty() && !parts[0].startsWith("/");
            Object source = named ? parts[0] : hostPath(parts[0], task, settings);
            allBinds.add(bind(source, parts[1], parts.length > 2 ? parts[2] : "", label));
        }
        var allMounts = new ArrayList<Map<String, Object>>();
        for (Attachment mount : mounts) allMounts.add(describe(mount, task, settings));
        for (Mount mount : granted) {
            // Only the older form can carry a label, and only the newer a path with a colon.
            if (mount.selinuxLabel().isEmpty()) allMounts.add(describe(mount));
            else
                allBinds.add(bind(
                        mount.source(),
                        mount.target(),
                        mount.readOnly() ? "ro" : "",
                        propagation(mount),
                        mount.selinuxLabel()));
        }
        return new Fields().put("Binds", allBinds).put("Mounts", allMounts).put("VolumeDriver", driver);
    }

    /** Whether the task mounts something of its own at this path. */
    boolean covers(String target) {
        return binds.stream().anyMatch(bind -> bind.split(":", -1)[1].equals(target))
                || mounts.stream()
                        .anyMatch(mount -> target.equals(mount.fields.toMap().get("Target")));
    }

    /** Follows the links in a path that need not exist yet. */
    static Path realPath(Path path) throws IOException {
        Path normal = path.normalize();
        Path parent = normal.getParent();
        if (parent == null || Files.exists(normal, LinkOption.NOFOLLOW_LINKS)) return normal.toRealPath();
        return realPath(parent).resolve(normal.getFileName());
    }

    private static Attachment attachment(Options mount) {
        String type = mount.text("type", "volume");
        if (!List.of("bind", "volume", "tmpfs").contains(type)) mount.reject("type", "must be bind, volume or tmpfs");
        Options volume = mount.block("volume_options");
        Options volumeDriver = volume.block("driver_config");
        Options tmpfs = mount.block("tmpfs_options");
        var bindOptions =
                new Fields().put("Propagation", mount.block("bind_options").text("propagation"));
        var volumeOptions = new Fields()
                .put("NoCopy", volume.flag("no_copy", false))
                .put("Labels", volume.textMap("labels"))
                .put(
                        "DriverConfig",
                        new Fields()
                                .put("Name", volumeDriver.text("name"))
                                .put("Options", volumeDriver.textMap("options")));
        var tmpfsOptions = new Fields().put("SizeBytes", tmpfs.size("size")).put("Mode", tmpfs.number("mode", 0));
        var fields = new Fields()
                .put("Type", type)
                .put("Target", mount.text("target"))
                .put("ReadOnly", mount.flag("readonly", false));
        switch (type) {
            case "bind" -> fields.put("BindOptions", bindOptions);
            case "tmpfs" -> fields.put("TmpfsOptions", tmpfsOptions);
            default -> fields.put("VolumeOptions", volumeOptions);
        }
        return new Attachment(type, mount.text("source"), fields);
    }

    private static Map<String, Object> describe(Attachment mount, TaskLaunch task, DockerSettings settings)
            throws DriverException {
        if (mount.type.equals("volume") && !settings.allowVolumes())
            throw notEnabled("the volume \"" + mount.source + "\"");
        Object source = mount.type.equals("bind") ? hostPath(mount.source, task, settings) : mount.source;
        return new Fields()
                .putAll(mount.fields)
                .put("Source", source.toString())
                .toMap();
    }

    private static Map<String, Object> describe(Mount mount) {
        return new Fields()
                .put("Type", "bind")
                .put("Source", mount.source().toString())
                .put("Target", Path.of("/").resolve(mount.target()).toString())
                .put("ReadOnly", mount.readOnly())
                .put("BindOptions", new Fields().put("Propagation", propagation(mount)))
                .toMap();
    }

    private static String propagation(Mount mount) {
        return switch (mount.propagation()) {
            case PRIVATE -> "";
            case HOST_TO_TASK -> "rslave";
            case BIDIRECTIONAL -> "rshared";
        };
    }

    private static String bind(Object source, String target, String... options) throws DriverException {
        if (source.toString().contains(":"))
            throw DriverException.permanent("Docker cannot mount " + source + ", which holds a colon");
        String suffix = Stream.of(options)
                .flatMap(list -> Stream.of(list.split(",", -1)))
                .filter(option -> !option.isEmpty())
                .distinct()
                .collect(Collectors.joining(","));
        return source + ":" + target + (suffix.isEmpty() ? "" : ":" + suffix);
    }

    /** The engine follows links, and an earlier run could have left one here. */
    private static Path ownFolder(Path folder) throws DriverException {
        if (Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) return folder;
        throw DriverException.permanent(folder + " is no longer a folder");
    }

    private static Path hostPath(String written, TaskLaunch task, DockerSettings settings) throws DriverException {
        try {
            Path path = task.taskFolder().resolve(written).normalize();
            if (settings.allowVolumes()) return path;
            Path real = realPath(path);
            // Not the allocation's folder itself, where a container could put links in place of others' mounts.
            Path allocation = task.taskFolder().getParent();
            if (real.startsWith(allocation) && !real.equals(allocation)) return real;
        } catch (IOException | InvalidPathException e) {
            throw DriverException.permanent("cannot mount \"" + written + "\": " + e, e);
        }
        throw notEnabled("the host path \"" + written + "\"");
    }

    private static DriverException notEnabled(String what) {
        return DriverException.permanent(
                "volumes are not enabled in this node's docker plugin, so a task cannot use " + what);
    }
}
