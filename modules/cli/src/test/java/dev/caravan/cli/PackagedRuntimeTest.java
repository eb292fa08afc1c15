package dev.caravan.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A JDK module that the packages leave out is missed only there, and only when its feature is used. */
class PackagedRuntimeTest {
    private static final Path ROOT = Path.of("../..");
    private static final Pattern IMPORT = Pattern.compile("(?m)^import (?:static )?([a-z0-9.]+)\\.[A-Z]");
    private static final Pattern MODULES = Pattern.compile("(?m)^modules\\+?=,?(.+)$");

    @Test
    void holdsEveryModuleThatTheProductImports() throws IOException {
        Set<String> imported = importedPackages();
        List<String> needed = ModuleFinder.ofSystem().findAll().stream()
                .map(ModuleReference::descriptor)
                .filter(module -> !Collections.disjoint(module.packages(), imported))
                .map(module -> module.name())
                .toList();
        List<String> linked = MODULES.matcher(Files.readString(ROOT.resolve("scripts/package")))
                .results()
                .flatMap(line -> Stream.of(line.group(1).split(",", -1)))
                .toList();

        assertThat(needed).contains("java.base", "jdk.httpserver");
        assertThat(linked).containsAll(needed);
    }

    private static Set<String> importedPackages() throws IOException {
        Set<String> packages = new TreeSet<>();
        try (Stream<Path> sources = Files.list(ROOT.resolve("modules"))) {
            for (Path module : sources.toList()) addImports(module.resolve("src/main/java"), packages);
        }
        return packages;
    }

    private static void addImports(Path folder, Set<String> packages) throws IOException {
        if (!Files.isDirectory(folder)) return;
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(Files::isRegularFile).toList())
                IMPORT.matcher(Files.readString(file)).results().forEach(found -> packages.add(found.group(1)));
        }
    }
}
