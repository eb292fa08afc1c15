package dev.caravan.node.fingerprint;

import dev.caravan.linux.KernelFiles;
import dev.caravan.model.node.NumberRanges;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The machine's CPUs. */
record Processors(List<Integer> cores, String model, long mhzPerCore) {
    /** For a virtual machine that does not tell. */
    private static final long ASSUMED_MHZ = 1000;

    static Processors detect() {
        List<Integer> cores = KernelFiles.read(Path.of("/sys/devices/system/cpu/online"))
                .map(list -> NumberRanges.parse(list).stream())
                .orElseGet(() -> IntStream.range(0, Runtime.getRuntime().availableProcessors()))
                .boxed()
                .toList();
        List<String> info = KernelFiles.lines(Path.of("/proc/cpuinfo"));
        long mhz = Stream.of("base_frequency", "cpuinfo_max_freq")
                .flatMap(file -> KernelFiles.read(Path.of("/sys/devices/system/cpu/cpu0/cpufreq", file)).stream())
                .map(khz -> Long.parseLong(khz) / 1000)
                .findFirst()
                .or(() -> value(info, "cpu MHz").map(text -> (long) Double.parseDouble(text)))
                .orElse(ASSUMED_MHZ);
        return new Processors(cores, value(info, "model name").orElse(""), mhz);
    }

    private static Optional<String> value(List<String> info, String label) {
        return info.stream()
                .filter(line -> line.startsWith(label))
                .findFirst()
                .map(line -> line.substring(line.indexOf(':') + 1).strip());
    }
}
