package dev.caravan.linux;

import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A program to run, and the surroundings that it has from its first instruction on.
 *
 * @param arguments the whole argument vector, with the program's name first
 * @param account whom to run as; null for this process's user
 * @param cgroups the folders of the cgroups to join, of either version
 * @param oomScoreAdjustment 0 keeps this process's
 */
public record Launch(
        Path program,
        List<String> arguments,
        Map<String, String> environment,
        Path workingFolder,
        @Nullable Account account,
        List<Path> cgroups,
        int oomScoreAdjustment,
        Isolation isolation) {
    public Launch {
        arguments = List.copyOf(arguments);
        environment = Collections.unmodifiableMap(new TreeMap<>(environment));
        cgroups = List.copyOf(cgroups);
    }
}
