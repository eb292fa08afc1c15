package dev.caravan.cli.job;

import dev.caravan.cli.command.Command;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.SpecFiles;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.hcl.source.HclException;
import dev.caravan.hcl.source.Source;
import dev.caravan.hcl.syntax.Formatter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** {@code fmt}. */
public final class Format extends Command {
    private final Option<Boolean> check =
            options.flag("check", "Change nothing, and exit with 1 if a file is not laid out canonically.");
    private final Option<Boolean> list =
            options.flag("list", true, "Name the files that are not laid out canonically. On by default.");
    private final Option<Boolean> write = options.flag("write", true, "Rewrite the files. On by default.");
    private final Option<Boolean> recursive = options.flag("recursive", "Also look in the folders within folders.");
    private int status;

    public Format(Terminal terminal) {
        super(terminal, "[<path>...]", """
                Lays out HCL files in the canonical way, keeping their comments. In a folder, by default the current one,
                it takes the files that end in .nomad or .hcl. With "-" it formats standard input to standard output.""");
    }

    @Override
    protected int execute(List<String> arguments) {
        for (String argument : arguments.isEmpty() ? List.of(".") : arguments) {
            if (argument.equals("-")) {
                formatInput();
            } else {
                filesAt(Path.of(argument)).forEach(this::formatFile);
            }
        }
        return status;
    }

    private List<Path> filesAt(Path path) {
        if (!Files.isDirectory(path)) return List.of(path);
        try (Stream<Path> entries = Files.list(path)) {
            List<Path> files = new ArrayList<>();
            for (Path entry : entries.sorted().toList()) {
                String name = String.valueOf(entry.getFileName());
                if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
                    if (recursive.get()) files.addAll(filesAt(entry));
                } else if ((name.endsWith(".nomad") || name.endsWith(".hcl")) && Files.isRegularFile(entry)) {
                    files.add(entry.startsWith(".") ? entry.subpath(1, entry.getNameCount()) : entry);
                }
            }
            return files;
        } catch (IOException e) {
            throw CommandException.cannot("list \"" + path + "\"", e);
        }
    }

    private void formatInput() {
        Source source = SpecFiles.read(terminal, "-");
        String tidy = Formatter.format(source);
        if (!check.get()) {
            terminal.write(source.encode(tidy));
        } else if (!tidy.equals(source.text())) {
            status = 1;
        }
    }

    /** A file that fails does not keep the others from being formatted. */
    private void formatFile(Path file) {
        try {
            Source source = SpecFiles.read(terminal, file.toString());
            String tidy = Formatter.format(source);
            boolean untidy = !tidy.equals(source.text());
            if (untidy && list.get()) terminal.println(file);
            if (check.get()) {
                if (untidy) status = 1;
            } else if (write.get()) {
                if (untidy) save(file, source.encode(tidy));
            } else if (!list.get()) {
                terminal.write(source.encode(tidy));
            }
        } catch (CommandException | HclException e) {
            terminal.error(String.valueOf(e.getMessage()));
            status = 1;
        }
    }

    private static void save(Path file, byte[] content) {
        try {
            Files.write(file, content);
        } catch (IOException e) {
            throw CommandException.cannot("write \"" + file + "\"", e);
        }
    }
}
