package dev.caravan.integrations.cni;

import dev.caravan.drivers.HostCommand;
import dev.caravan.model.codec.CodecException;
import dev.caravan.model.codec.Document;
import dev.caravan.model.codec.JsonCodec;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The plugins in some folders, of which the first that has one wins. Calls block while a plugin runs. */
public record CniPlugins(List<Path> folders) {
    private static final Logger LOG = LoggerFactory.getLogger(CniPlugins.class);
    private static final Duration TIMEOUT = Duration.ofMinutes(2);
    private static final Duration VERSION_TIMEOUT = Duration.ofSeconds(10);
    private static final Pattern VERSION = Pattern.compile("v?\\d+\\.\\d+\\.\\d+[\\w.+-]*");

    /** The version of each plugin that tells one, by its name. */
    public Map<String, String> versions() {
        var versions = new ConcurrentHashMap<String, String>();
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (String name : names()) {
                threads.execute(
                        () -> find(name).flatMap(CniPlugins::versionOf).ifPresent(found -> versions.put(name, found)));
            }
        }
        return new TreeMap<>(versions);
    }

    public Optional<Path> find(String type) {
        return folders.stream()
                .map(folder -> folder.resolve(type))
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }

    /** Runs the network's plugins in order. If that fails, {@link #delete} undoes the part that was done. */
    public CniResult add(Attachment attachment, Path namespace) throws IOException, InterruptedException {
        CniResult result = CniResult.NONE;
        for (Map<String, Object> plugin : attachment.network().plugins()) {
            Map<String, Object> answer = run("ADD", plugin, attachment, namespace.toString(), result);
            if (!answer.isEmpty()) result = new CniResult(answer);
        }
        return result;
    }

    /**
     * Runs every plugin in reverse order, even after one has failed. It may be repeated.
     *
     * @param namespace null if it is gone
     * @param added what {@link #add} returned, if it did
     */
    public void delete(Attachment attachment, @Nullable Path namespace, CniResult added)
            throws IOException, InterruptedException {
        var failures = new ArrayList<String>();
        for (Map<String, Object> plugin : attachment.network().plugins().reversed()) {
            // A plugin that is missing cannot have had a part in an attachment that never came about.
            if (added.equals(CniResult.NONE) && find(CniNetwork.typeOf(plugin)).isEmpty()) continue;
            try {
                run("DEL", plugin, attachment, Objects.toString(namespace, ""), added);
            } catch (IOException e) {
                failures.add(String.valueOf(e.getMessage()));
            }
        }
        if (!failures.isEmpty()) throw new IOException(String.join("; ", failures));
    }

    private Map<String, Object> run(
            String command, Map<String, Object> plugin, Attachment attachment, String namespace, CniResult previous)
            throws IOException, InterruptedException {
        String type = CniNetwork.typeOf(plugin);
        Path program = find(type)
                .orElseThrow(() -> new IOException("CNI plugin \"%s\" is not in %s".formatted(type, searchPath())));
        var process = new ProcessBuilder(program.toString());
        process.environment()
                .putAll(Map.of(
                        "CNI_COMMAND",
                        command,
                        "CNI_CONTAINERID",
                        attachment.containerId(),
                        "CNI_NETNS",
                        namespace,
                        "CNI_IFNAME",
                        Attachment.DEVICE,
                        "CNI_ARGS",
                        attachment.argumentText(),
                        "CNI_PATH",
                        searchPath()));
        HostCommand done = HostCommand.run(process, attachment.inputFor(plugin, previous), TIMEOUT);
        Document answer;
        try {
            answer = new Document(done.stdout().isBlank() ? null : JsonCodec.read(Object.class, done.stdout()));
        } catch (CodecException e) {
            throw new IOException(
                    "CNI plugin \"%s\" did not answer in JSON: %s"
                            .formatted(type, done.stdout().strip()),
                    e);
        }
        if (done.exitCode() == 0) return answer.members();
        String reason = (answer.at("msg").text() + " " + answer.at("details").text()).strip();
        throw new IOException("CNI plugin \"%s\" failed: %s"
                .formatted(type, reason.isEmpty() ? done.stderr().strip() : reason));
    }

    private String searchPath() {
        return folders.stream().map(Path::toString).collect(Collectors.joining(":"));
    }

    private Set<String> names() {
        var names = new TreeSet<String>();
        for (Path folder : folders) {
            if (!Files.isDirectory(folder)) continue;
            try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
                files.forEach(file -> names.add(file.getFileName().toString()));
            } catch (IOException e) {
                LOG.warn("cannot list the CNI plugins in {}: {}", folder, e.toString());
            }
        }
        return names;
    }

    /** Debian's builds know no version of their own, so the newest protocol that they list stands in for it. */
    private static Optional<String> versionOf(Path program) {
        try {
            HostCommand done = HostCommand.run(List.of(program.toString(), "--version"), "", VERSION_TIMEOUT);
            return (done.stdout() + done.stderr())
                    .lines()
                    .flatMap(line -> VERSION.matcher(line).results().reduce((_, later) -> later).stream())
                    .map(match -> match.group())
                    .findFirst();
        } catch (IOException e) {
            LOG.debug("CNI plugin {} tells no version: {}", program, e.getMessage());
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        return Optional.empty();
    }
}
