package dev.caravan.hcl.function;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.hcl.value.ValueException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/** Where the file functions read. Whoever evaluates text from others must refuse them. */
@FunctionalInterface
public interface FileAccess {
    /**
     * The absolute path that a path in an expression stands for.
     *
     * @throws ValueException if files may not be read
     */
    Path resolve(String path);

    /** Reads any file of this machine. Relative paths start at the folder, and {@code ~} is the user's home. */
    static FileAccess from(Path folder) {
        return path -> {
            try {
                return folder.toAbsolutePath().resolve(expandHome(path));
            } catch (InvalidPathException e) {
                throw new ValueException("\"" + path + "\" is not a valid path");
            }
        };
    }

    /** Fails every call that would touch or reveal this machine's files, with a reason that is a phrase. */
    static FileAccess refused(String reason) {
        return _ -> {
            throw new ValueException(reason);
        };
    }

    private static String expandHome(String path) {
        if (!path.equals("~") && !path.startsWith("~/")) return path;
        return requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home")) + path.substring(1);
    }
}
