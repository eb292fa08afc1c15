package dev.caravan.supervisor;

import java.nio.file.Path;

/**
 * Where a task's output goes: to {@code NAME.stdout.N} and {@code NAME.stderr.N} in a folder.
 *
 * @param maxFiles how many files of each stream are kept
 */
public record LogSettings(Path folder, String name, int maxFiles, long maxFileBytes) {}
