package dev.caravan.cli.alloc;

import dev.caravan.cli.client.Call;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.Verbose;
import dev.caravan.cli.output.Table;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import dev.caravan.model.Id;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;

final class AllocFs extends ApiCommand {
    private record FileEntry(
            String name, boolean isDir, long size, String fileMode, Instant modTime, String contentType) {}

    private final Option<Boolean> stat = options.flag("stat", "Describe the file or folder in place of printing it.");
    private final Option<Boolean> exactSizes = options.flag("H", "Show sizes in bytes.");
    private final AllocChoice choice = new AllocChoice(options);
    private final Tail tail = new Tail(options);

    AllocFs(Terminal terminal) {
        super(
                terminal,
                "<allocation> [<path>]",
                "Lists a folder of an allocation, by default its top one, or prints a file.");
        Verbose.declare(options);
    }

    @Override
    protected int execute(List<String> arguments) {
        Id id = choice.find(api(), arguments.getFirst()).stub().id();
        String path = arguments.size() > 1 ? arguments.get(1) : "/";
        Function<String, Call> files =
                action -> api().at("/v1/client/fs/{}/{}", action, id).with("path", path);
        FileEntry file = files.apply("stat").get(FileEntry.class);
        if (stat.get()) {
            terminal.println(table(List.of(file)));
        } else if (file.isDir()) {
            terminal.println(table(files.apply("ls").list(FileEntry.class)));
        } else {
            print(files, file.size());
        }
        return 0;
    }

    private void print(Function<String, Call> files, long size) {
        byte[] end = tail.startsNearEnd() ? tail.read(wanted -> lastBytes(files.apply("readat"), size, wanted)) : null;
        if (tail.follows()) {
            Tail.copyFrames(
                    files.apply("stream").with("origin", "start").with("offset", end == null ? 0 : size - end.length),
                    terminal::write);
        } else if (end != null) {
            terminal.write(end);
        } else {
            files.apply("cat").stream(body -> body.transferTo(terminal.out()));
        }
    }

    private static byte[] lastBytes(Call readAt, long size, long wanted) {
        long length = Math.min(size, wanted);
        return length == 0
                ? new byte[0]
                : readAt.with("offset", size - length)
                        .with("limit", length)
                        .get()
                        .body();
    }

    private Table<FileEntry> table(List<FileEntry> files) {
        return Table.<FileEntry>of(files)
                .column("Mode", FileEntry::fileMode)
                .column("Size", file -> exactSizes.get() ? Long.toString(file.size()) : Text.bytes(file.size()))
                .column("Modified Time", FileEntry::modTime)
                .columnIf(stat.get(), "Content Type", FileEntry::contentType)
                .column("Name", file -> file.name() + (file.isDir() ? "/" : ""));
    }
}
