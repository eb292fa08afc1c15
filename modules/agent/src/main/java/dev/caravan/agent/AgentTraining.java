package dev.caravan.agent;

import dev.caravan.agent.config.AgentConfig;
import dev.caravan.agent.config.ConfigException;
import dev.caravan.agent.logging.Logging;
import dev.caravan.model.Release;
import dev.caravan.model.job.Job;
import dev.caravan.model.version.JobStatus;
import dev.caravan.model.view.JobBodies;
import dev.caravan.model.view.JobView;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * Runs a short-lived agent through its usual work while the launcher records the AOT cache. It uses a temporary folder and
 * free ports on loopback, so it disturbs no real agent.
 */
public final class AgentTraining {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private static final String JOB = """
            job "training" {
              type = "batch"
              constraint {
                attribute = "${attr.kernel.name}"
                value     = "linux"
              }
              group "g" {
                count = 2
                network {
                  port "http" {}
                }
                task "t" {
                  driver = "raw_exec"
                  config {
                    command = "/bin/sh"
                    args    = ["-c", "echo ${NOMAD_PORT_http}"]
                  }
                  resources {
                    cpu    = 10
                    memory = 16
                  }
                }
              }
            }
            """;

    private AgentTraining() {}

    public static void run() throws IOException, InterruptedException, ConfigException {
        int httpPort = freePort();
        int rpcPort = freePort();
        String settings = """
            bind_addr = "127.0.0.1"
            ports { http = %d  rpc = %d  serf = 0 }
            client { options = { "driver.allowlist" = "raw_exec,exec,java,docker" } }
            consul { enabled = false }
            # Nothing can listen there, so the driver loads and reaches no engine.
            plugin "docker" { config { endpoint = "unix:///dev/null/none" } }
            """.formatted(httpPort, rpcPort);
        Path file = Files.writeString(Files.createTempFile("caravan-training", ".hcl"), settings);
        AgentConfig config = AgentConfig.fromArguments(List.of("-dev", "-config=" + file), Release.NOMAD_VERSION);
        Files.delete(file);
        Logging.current().configure(config.log(), System.out);
        var _ = StopSignals.await();
        try (Agent agent = Agent.start(config)) {
            runJob(new LocalApi(agent.api()));
            FleetTraining fleet = new FleetTraining(httpPort, rpcPort);
            for (String path : List.of("nodes", "jobs", "job/training", "allocations", "evaluations", "agent/self"))
                fleet.call(path, null);
            fleet.run();
        }
    }

    private static void runJob(LocalApi api) throws IOException, InterruptedException {
        Job job = api.put("/v1/jobs/parse", new JobBodies.Parse(JOB, "", true), Job.class);
        api.put("/v1/jobs", new JobBodies.Register(job, null, false, 0, false, false, 0), JobBodies.Registered.class);
        Instant deadline = Instant.now().plus(PATIENCE);
        while (api.get("/v1/job/training", JobView.class).status() != JobStatus.DEAD
                && Instant.now().isBefore(deadline)) {
            Thread.sleep(20);
        }
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
