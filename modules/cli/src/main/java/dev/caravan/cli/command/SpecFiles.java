package dev.caravan.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.hcl.source.Source;
import dev.caravan.model.codec.CodecException;
import dev.caravan.model.codec.JsonCodec;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Reads the files in which users describe things, and writes examples of them. */
public final class SpecFiles {
    private SpecFiles() {}

    /** Reads a file, or standard input for "-". */
    public static Source read(Terminal terminal, String path) {
        try (InputStream in = terminal.open(path)) {
            return Source.read(path.equals("-") ? "<stdin>" : path, in);
        } catch (IOException e) {
            throw CommandException.cannot("read \"" + path + "\"", e);
        }
    }

    public static <T> T parseJson(Class<T> type, Source source) {
        try {
            return JsonCodec.read(type, source.validText());
        } catch (CodecException e) {
            throw new CommandException(
                    source.name() + ":" + e.line() + ":" + e.column() + ": Invalid JSON: " + e.getMessage(), e);
        }
    }

    /** A resource that lies beside a class. */
    public static String example(Class<?> owner, String name) {
        try (InputStream in = requireNonNull(owner.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Never overwrites. */
    public static void create(String path, String content) {
        try {
            Files.writeString(Path.of(path), content, StandardOpenOption.CREATE_NEW);
        } catch (IOException e) {
            throw CommandException.cannot("create \"" + path + "\"", e);
        }
    }
}
