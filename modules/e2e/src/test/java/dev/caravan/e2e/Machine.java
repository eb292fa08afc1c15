package dev.caravan.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.caravan.model.codec.JsonCodec;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** A scratch folder, and the real {@code caravan} processes of one test. Closing it ends them and their tasks. */
final class Machine implements AutoCloseable {
    static final Path ROOT = Path.of("../..").toAbsolutePath().normalize();
    static final Duration PATIENCE = Duration.ofSeconds(90);

    record Output(int status, String out, String err) {}

    final Path folder;
    private final List<Process> processes = new ArrayList<>();
    private final Set<ProcessHandle> descendants = new HashSet<>();
    private final Set<Integer> ports = new HashSet<>();

    Machine(Path folder) {
        this.folder = folder;
    }

    static <T> T until(String what, Callable<T> look, Predicate<T> test) {
        return await(what)
                .atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(50))
                .ignoreExceptions()
                .until(look, test);
    }

    static void until(String what, Callable<Boolean> holds) {
        until(what, holds, Boolean::booleanValue);
    }

    /** HCL for a job with group "g" and one task "t" that runs a shell script. */
    static String job(String id, String type, String script, String inGroup, String inTask) {
        return """
                job "%s" {
                  type = "%s"
                  group "g" {
                    %s
                    task "t" {
                      driver = "raw_exec"
                      config {
                        command = "/bin/sh"
                        args    = ["-c", %s]
                      }
                      resources {
                        cpu    = 10
                        memory = 16
                      }
                      %s
                    }
                  }
                }
                """.formatted(id, type, inGroup, JsonCodec.writeString(script), inTask);
    }

    Path write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    /** Below the ranges of the kernel's own ports and of dynamic ones, so that nothing takes it before the agent does. */
    int freePort() {
        while (true) {
            int port = 10_000 + new SecureRandom().nextInt(9000);
            try (ServerSocket _ = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
                if (ports.add(port)) return port;
            } catch (IOException _) {
                // Taken, so try another.
            }
        }
    }

    RunningAgent dev(String... flags) throws IOException {
        List<String> all = new ArrayList<>(List.of("-dev"));
        all.addAll(List.of(flags));
        return new RunningAgent(this, "dev", RunningAgent.client(""), all)
                .start()
                .withNodes(1);
    }

    RunningAgent agent(String name, String config) throws IOException {
        return new RunningAgent(this, name, "data_dir = \"%s\"\n%s".formatted(folder.resolve(name), config), List.of());
    }

    Process spawn(String logName, List<String> arguments, String... wrapper) throws IOException {
        ProcessBuilder builder = caravan(
                        arguments,
                        Map.of(
                                "CARAVAN_JAVA_OPTS",
                                System.getProperty("agent.jvm", "-Xmx512m -XX:TieredStopAtLevel=1")))
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(
                        folder.resolve(logName + ".log").toFile()));
        builder.command().addAll(0, List.of(wrapper));
        Process process = builder.start();
        processes.add(process);
        return process;
    }

    Output cli(Map<String, String> environment, String... arguments) throws IOException, InterruptedException {
        Path out = Files.createTempFile(folder, "out", "");
        Path err = Files.createTempFile(folder, "err", "");
        Process process = caravan(List.of(arguments), environment)
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
        processes.add(process);
        process.getOutputStream().close();
        assertThat(process.waitFor(PATIENCE))
                .as("%s returns", List.of(arguments))
                .isTrue();
        return new Output(process.exitValue(), Files.readString(out), Files.readString(err));
    }

    private ProcessBuilder caravan(List<String> arguments, Map<String, String> environment) {
        ProcessBuilder builder = new ProcessBuilder(ROOT.resolve("caravan").toString()).directory(folder.toFile());
        builder.command().addAll(arguments);
        builder.environment().keySet().removeIf(name -> name.startsWith("NOMAD_") || name.equals("CARAVAN_ADDR"));
        builder.environment().putAll(environment);
        return builder;
    }

    /** Tasks outlive their agent, so they are noted before it goes. */
    void rememberDescendants(Process process) {
        process.descendants().forEach(descendants::add);
    }

    @Override
    public void close() throws IOException {
        processes.forEach(this::rememberDescendants);
        List.copyOf(descendants).forEach(known -> known.descendants().forEach(descendants::add));
        processes.forEach(Process::destroy);
        for (Process process : processes) {
            process.onExit()
                    .completeOnTimeout(process, 20, TimeUnit.SECONDS)
                    .join()
                    .destroyForcibly()
                    .onExit()
                    .join();
        }
        descendants.forEach(ProcessHandle::destroyForcibly);
        descendants.forEach(each ->
                each.onExit().completeOnTimeout(each, 5, TimeUnit.SECONDS).join());
        unmountSecrets();
    }

    /** An agent that runs as root leaves its allocations' mounts for the next one. */
    private void unmountSecrets() throws IOException {
        for (String mount : Files.readAllLines(Path.of("/proc/self/mounts")).reversed()) {
            String target = mount.split(" ", -1)[1];
            if (Path.of(target).startsWith(folder))
                new ProcessBuilder("umount", "-l", target).start().onExit().join();
        }
    }
}
