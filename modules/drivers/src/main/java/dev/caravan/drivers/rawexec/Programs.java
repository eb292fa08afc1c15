package dev.caravan.drivers.rawexec;

import dev.caravan.drivers.DriverException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the file that a task's {@code command} means. */
final class Programs {
    private static final Set<PosixFilePermission> EXECUTE = PosixFilePermissions.fromString("--x--x--x");

    private Programs() {}

    /** Looks in the task's local/, then in its folder, then on the host and its {@code PATH}. */
    static Path find(String command, Path taskFolder, @Nullable String searchPath) throws DriverException {
        try {
            for (Path folder : List.of(taskFolder.resolve("local"), taskFolder)) {
                Path own = Path.of(folder + "/" + command).normalize();
                if (Files.isRegularFile(own)) return executable(own);
            }
            if (command.startsWith("/") && Files.isRegularFile(Path.of(command))) {
                Path file = Path.of(command);
                return file.normalize().startsWith(taskFolder.getParent()) ? executable(file) : file;
            }
            if (!command.contains("/") && searchPath != null) {
                for (String folder : searchPath.split(":", -1)) {
                    Path file = Path.of(folder, command);
                    if (file.isAbsolute() && Files.isRegularFile(file) && Files.isExecutable(file)) return file;
                }
            }
        } catch (IOException | InvalidPathException e) {
            throw DriverException.permanent("binary \"" + command + "\" cannot be used: " + e.getMessage(), e);
        }
        throw DriverException.permanent("binary \"" + command + "\" could not be found");
    }

    /** Scripts arrive by template or download with no execute bit, and jobs count on their running anyway. */
    private static Path executable(Path file) throws IOException {
        if (!Files.isExecutable(file) && file.toRealPath().equals(file)) {
            Set<PosixFilePermission> permissions = new HashSet<>(Files.getPosixFilePermissions(file));
            permissions.addAll(EXECUTE);
            Files.setPosixFilePermissions(file, permissions);
        }
        return file;
    }
}
