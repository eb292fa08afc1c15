package dev.caravan.drivers.exec;

import dev.caravan.drivers.Fingerprint;
import dev.caravan.drivers.Options;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The exec driver's program: whichever the task names. */
record AnyProgram() implements Program {
    @Override
    public Fingerprint fingerprint() {
        return Fingerprint.healthy(Map.of());
    }

    @Override
    public List<String> read(Options options) {
        return Stream.concat(Stream.of(options.requiredText("command")), options.texts("args").stream())
                .toList();
    }

    @Override
    public List<Path> folders() {
        return List.of();
    }
}
