package dev.caravan.supervisor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.caravan.linux.Descriptor;
import dev.caravan.linux.Spawner;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.net.URI;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Connects to the supervisor of a folder, and starts one if there is none. */
final class SupervisorLauncher {
    private static final List<String> JVM_OPTIONS = List.of(
            "-Xint",
            "-Xms2m",
            "-Xmx32m",
            "-Xss256k",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-XX:+ExitOnOutOfMemoryError",
            "-XX:+DisableAttachMechanism",
            "-Xlog:disable",
            "--enable-native-access=ALL-UNNAMED");
    private static final int MAX_SOCKET_PATH_BYTES = 100;
    private static final int ATTEMPTS = 5;
    private static final Duration PAUSE = Duration.ofMillis(200);
    private static final String LOG = "supervisor.log";

    private SupervisorLauncher() {}

    static Connection connect(Path folder) throws IOException, InterruptedException {
        Files.createDirectories(folder);
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
        for (int attempt = 0; ; attempt++) {
            try {
                return new Connection(dial(folder));
            } catch (ProtocolException e) {
                throw e;
            } catch (IOException e) {
                if (attempt == ATTEMPTS) {
                    throw new IOException("the supervisor does not start; see " + folder.resolve(LOG), e);
                }
                // Another supervisor may hold the folder while it starts or stops.
                Thread.sleep(PAUSE.multipliedBy(attempt));
                launch(folder);
            }
        }
    }

    private static SocketChannel dial(Path folder) throws IOException {
        Path socket = folder.resolve(Connection.SOCKET);
        if (socket.toString().getBytes(UTF_8).length <= MAX_SOCKET_PATH_BYTES) {
            return SocketChannel.open(UnixDomainSocketAddress.of(socket));
        }
        try (Descriptor opened = Descriptor.folder(folder.toRealPath())) {
            return SocketChannel.open(UnixDomainSocketAddress.of(opened.path().resolve(Connection.SOCKET)));
        }
    }

    /** Returns when the new supervisor listens, or has given up. */
    private static void launch(Path folder) throws IOException {
        var command = new ArrayList<String>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(JVM_OPTIONS);
        command.addAll(List.of("-cp", home(SupervisorMain.class) + ":" + home(Spawner.class)));
        command.add(SupervisorMain.class.getName());
        var builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectInput(new File("/dev/null"))
                .redirectError(
                        ProcessBuilder.Redirect.appendTo(folder.resolve(LOG).toFile()));
        // The agent's JAVA_TOOL_OPTIONS are not meant for it, and a JVM takes its file names' encoding from the locale.
        builder.environment().clear();
        builder.environment().putAll(Map.of("LC_ALL", "C.UTF-8", "MALLOC_ARENA_MAX", "1"));
        try (InputStream output = builder.start().getInputStream()) {
            output.transferTo(OutputStream.nullOutputStream());
        }
    }

    /** The jar or folder that holds a class. Its code source will not do: an AOT cache that was moved gives none. */
    private static Path home(Class<?> type) {
        String file = "/" + type.getName().replace('.', '/') + ".class";
        String url = requireNonNull(type.getResource(file), file).toString();
        String holder = url.substring(0, url.length() - file.length());
        return Path.of(URI.create(holder.replaceFirst("^jar:(.*)!$", "$1")));
    }
}
