package dev.caravan.api.monitor;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.caravan.api.http.HttpError;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.ObjectName;
import jdk.jfr.Recording;

/**
 * The JVM's counterparts of Go's profiles. None holds the contents of an object, the environment or a command line's
 * values, so a recording names its events one by one: the JDK's own presets include all three.
 */
final class Profiles {
    private static final long LONGEST_SECONDS = 3600;
    private static final Map<String, String> BACKGROUND = Map.of(
            "jdk.GarbageCollection#threshold", "0 ms", "jdk.CPULoad#period", "1 s", "jdk.ThreadCPULoad#period", "1 s");
    private static final Map<String, Map<String, String>> RECORDINGS = Map.of(
            "profile", Map.of("jdk.ExecutionSample#period", "10 ms", "jdk.ObjectAllocationSample#throttle", "150/s"),
            "allocs", Map.of("jdk.ObjectAllocationSample#throttle", "1000/s"),
            "trace",
                    Map.of(
                            "jdk.JavaMonitorEnter#threshold", "1 ms",
                            "jdk.ThreadPark#threshold", "1 ms",
                            "jdk.VirtualThreadPinned#threshold", "1 ms",
                            "jdk.FileForce#threshold", "0 ms",
                            "jdk.ExecuteVMOperation#threshold", "0 ms"));

    private interface Dump {
        void writeTo(Path file) throws IOException, InterruptedException;
    }

    private Profiles() {}

    static Reply take(Request request) throws IOException, InterruptedException {
        String name = request.variable("profile");
        Map<String, String> events = RECORDINGS.get(name);
        if (events != null) {
            long seconds = request.number("seconds", 1);
            if (seconds < 0 || seconds > LONGEST_SECONDS)
                throw HttpError.badRequest("seconds must be between 0 and " + LONGEST_SECONDS);
            return dumped(
                    "application/octet-stream", file -> record(events, Duration.ofSeconds(Math.max(1, seconds)), file));
        }
        return switch (name) {
            case "goroutine" ->
                dumped(
                        Reply.TEXT,
                        file -> ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                                .dumpThreads(file.toString(), HotSpotDiagnosticMXBean.ThreadDumpFormat.TEXT_PLAIN));
            case "heap" -> Reply.text(200, classHistogram(request.number("gc", 0) > 0));
            case "threadcreate" -> Reply.text(200, threadCounts());
            case "cmdline" -> Reply.text(200, flagNames(System.getProperty("sun.java.command", "")));
            default -> throw new HttpError(404, "Pprof profile not found: " + name);
        };
    }

    private static Reply dumped(String contentType, Dump dump) throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory("caravan-profile").toAbsolutePath();
        Path file = folder.resolve("dump");
        try {
            dump.writeTo(file);
            InputStream content = Files.newInputStream(file);
            return new Reply(200, Map.of(Reply.CONTENT_TYPE, contentType), false, out -> {
                try (content) {
                    content.transferTo(out);
                }
            });
        } finally {
            Files.deleteIfExists(file);
            Files.delete(folder);
        }
    }

    private static void record(Map<String, String> events, Duration length, Path file)
            throws IOException, InterruptedException {
        Map<String, String> settings = new HashMap<>(BACKGROUND);
        settings.putAll(events);
        for (String setting : List.copyOf(settings.keySet())) {
            String event = setting.substring(0, setting.indexOf('#'));
            settings.put(event + "#enabled", "true");
            settings.put(event + "#stackTrace", "true");
        }
        try (Recording recording = new Recording(settings)) {
            recording.start();
            Thread.sleep(length);
            recording.stop();
            recording.dump(file);
        }
    }

    /** Unless asked to, it does not collect garbage first, which would pause a large server for longer. */
    private static String classHistogram(boolean collectFirst) throws IOException {
        try {
            Object[] arguments = {collectFirst ? new String[0] : new String[] {"-all"}};
            return (String) ManagementFactory.getPlatformMBeanServer()
                    .invoke(
                            new ObjectName("com.sun.management:type=DiagnosticCommand"),
                            "gcClassHistogram",
                            arguments,
                            new String[] {String[].class.getName()});
        } catch (JMException e) {
            throw new IOException("cannot count the objects on the heap: " + e.getMessage(), e);
        }
    }

    private static String threadCounts() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        return "started: %d\nalive: %d\npeak: %d\n"
                .formatted(
                        threads.getTotalStartedThreadCount(), threads.getThreadCount(), threads.getPeakThreadCount());
    }

    /** A flag's value may be a key or a token. */
    static String flagNames(String commandLine) {
        return Stream.concat(
                        Stream.of("caravan", "agent"),
                        Stream.of(commandLine.split(" ", -1))
                                .map(word -> word.replaceFirst("=.*", ""))
                                .filter(word -> word.matches("--?[a-z-]+")))
                .collect(Collectors.joining(" "));
    }
}
