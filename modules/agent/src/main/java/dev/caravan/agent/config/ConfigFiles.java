package dev.caravan.agent.config;

import dev.caravan.hcl.config.ConfigParser;
import dev.caravan.hcl.config.ConfigValue;
import dev.caravan.hcl.source.HclException;
import dev.caravan.hcl.source.Source;
import dev.caravan.hcl.source.Spelling;
import dev.caravan.hcl.value.Value;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Reads configuration files and folders into {@link Settings}, later ones over earlier ones. */
final class ConfigFiles {
    private final Schema schema;
    private final Settings settings;
    private final List<String> mistakes;
    private final List<Path> loaded = new ArrayList<>();

    ConfigFiles(Schema schema, Settings settings, List<String> mistakes) {
        this.schema = schema;
        this.settings = settings;
        this.mistakes = mistakes;
    }

    List<Path> loaded() {
        return List.copyOf(loaded);
    }

    /** A file of any name, or a folder's .hcl and .json files in the order of their names. */
    void load(Path path) {
        try {
            for (Path file : Files.isDirectory(path) ? filesIn(path) : List.of(path)) {
                loaded.add(file);
                load(Source.read(file));
            }
        } catch (NoSuchFileException e) {
            mistakes.add("Cannot read the configuration " + e.getFile() + ": no such file or directory");
        } catch (AccessDeniedException e) {
            mistakes.add("Cannot read the configuration " + e.getFile() + ": permission denied");
        } catch (IOException | HclException e) {
            mistakes.add("Cannot read the configuration " + path + ": " + e.getMessage());
        }
    }

    void load(Source source) {
        attempt(() -> merge(ConfigParser.parse(source), schema, settings));
    }

    private static List<Path> filesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            // Editors leave lock files such as .#main.hcl beside the real one.
            return files.filter(file -> String.valueOf(file.getFileName()).matches("(?!\\.#).*\\.(hcl|json)"))
                    .filter(file -> !Files.isDirectory(file))
                    .sorted()
                    .toList();
        }
    }

    private void merge(ConfigValue.Section section, Schema block, Settings into) {
        for (ConfigValue.Entry entry : section.entries()) attempt(() -> merge(entry, block, into));
    }

    private void merge(ConfigValue.Entry entry, Schema block, Settings into) {
        String key = entry.key();
        ValueKind kind = block.key(key);
        Schema inner = block.block(key);
        if (kind == ValueKind.MAP) {
            entry.value().sections().forEach(section -> mergeMap(key, "", section, into));
        } else if (kind != null) {
            if (kind == ValueKind.ANY) entry.value().sections();
            into.put(
                    key,
                    convert(entry.value(), kind, into.nameOf(key)),
                    entry.keyRange().toString());
        } else if (inner != null) {
            entry.value()
                    .sections()
                    .forEach(section -> merge(
                            section,
                            inner,
                            into.block(key + clusterSuffix(into.nameOf(key), section))
                                    .given()));
        } else {
            throw new HclException(
                    entry.keyRange(),
                    "There is no setting \"" + into.nameOf(key) + "\"." + Spelling.didYouMean(key, block.names()));
        }
    }

    /** A block for a further cluster, which only Nomad Enterprise can use, is kept apart. Nothing reads it, so it draws a warning. */
    private static String clusterSuffix(String block, ConfigValue.Section section) {
        if (!block.equals("vault") && !block.equals("consul")) return "";
        return section.all("name").stream()
                .map(name -> name.as(Value::asString))
                .filter(name -> !name.isEmpty() && !name.equals("default"))
                .map(name -> "[" + name + "]")
                .findFirst()
                .orElse("");
    }

    /** A map inside a map stands for dotted keys. */
    private void mergeMap(String key, String outer, ConfigValue.Section section, Settings into) {
        for (ConfigValue.Entry entry : section.entries()) {
            if (entry.value() instanceof ConfigValue.Section nested)
                mergeMap(key, outer + entry.key() + ".", nested, into);
            else
                into.putEntry(
                        key,
                        outer + entry.key(),
                        entry.value().as(Value::asString),
                        entry.keyRange().toString());
        }
    }

    private static Object convert(ConfigValue value, ValueKind kind, String name) {
        try {
            return value.as(kind::convert);
        } catch (IllegalArgumentException e) {
            throw new HclException(value.range(), name + " is not valid: " + e.getMessage());
        }
    }

    private void attempt(Runnable step) {
        try {
            step.run();
        } catch (HclException e) {
            mistakes.add(String.valueOf(e.getMessage()));
        }
    }
}
