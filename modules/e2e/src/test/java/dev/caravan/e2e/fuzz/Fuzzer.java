package dev.caravan.e2e.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** What {@code scripts/fuzz} gives to Jazzer. */
public final class Fuzzer {
    private static Target target;

    private Fuzzer() {}

    /** Takes the target's name, and the folder into which to write its first inputs. */
    public static void fuzzerInitialize(String[] arguments) throws IOException {
        target = Target.valueOf(arguments[0].toUpperCase(Locale.ROOT));
        List<byte[]> inputs = new Corpus(Path.of("")).of(target);
        for (int i = 0; i < inputs.size(); i++) Files.write(Path.of(arguments[1], "first-" + i), inputs.get(i));
    }

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        target.feed(input);
    }
}
