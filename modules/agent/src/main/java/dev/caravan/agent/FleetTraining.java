package dev.caravan.agent;

import dev.caravan.agent.simulate.PretendNode;
import dev.caravan.model.Bytes;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.job.Job;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.model.view.JobBodies;
import dev.caravan.node.session.Servers;
import dev.caravan.node.session.Session;
import dev.caravan.protocol.Transport;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Has a training agent serve remote nodes and HTTP callers. It is brief, since only the classes that it loads are of use: with
 * the profiles of a heavy load in the cache, a server was no quicker and took more memory.
 */
record FleetTraining(int httpPort, int rpcPort) {
    private static final int NODES = 3;
    private static final int ROUNDS = 20;
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private static final String JOB = """
            job "%s" {
              type = "batch"
              %s
              constraint {
                attribute = "${meta.rack}"
                operator  = "is_set"
              }
              group "g" {
                count = %d
                task "t" {
                  driver = "raw_exec"
                  config { command = "/bin/true" }
                  resources {
                    cpu    = 10
                    memory = 16
                  }
                }
              }
            }
            """;

    void run() throws IOException, InterruptedException {
        List<Session> fleet = new ArrayList<>();
        try (Servers servers = Servers.at(Transport.plain("global"), List.of("127.0.0.1:" + rpcPort))) {
            for (int number = 0; number < NODES; number++) fleet.add(join(servers, number));
            for (Session node : fleet) node.awaitRegistered(PATIENCE);
            register(JOB.formatted("small", "", 50));
            register(JOB.formatted("queue", "parameterized { meta_optional = [\"n\"] }", 1));
            for (int round = 0; round < ROUNDS; round++) {
                call("job/queue/dispatch", new JobBodies.Dispatch(Bytes.EMPTY, Map.of("n", "1"), "", 0));
                for (String path : List.of("job/small", "job/small/allocations", "job/small/summary?index=1"))
                    call(path, null);
            }
        } finally {
            fleet.forEach(Session::close);
        }
    }

    private static Session join(Servers servers, int number) {
        NodeProfile node = PretendNode.profile(number, 1, 8000, 16384);
        Session session = new Session(servers, node, () -> PretendNode.credentials(node.name(), ""), false);
        session.start(assignments -> PretendNode.answer(assignments, session));
        return session;
    }

    private void register(String hcl) {
        Job job = JsonCodec.read(Job.class, call("jobs/parse", new JobBodies.Parse(hcl, "", true)));
        call("jobs", new JobBodies.Register(job, null, false, 0, false, false, 0));
    }

    byte[] call(String path, @Nullable Object body) {
        try {
            var http = (HttpURLConnection) URI.create("http://127.0.0.1:%d/v1/%s".formatted(httpPort, path))
                    .toURL()
                    .openConnection();
            if (body != null) {
                http.setDoOutput(true);
                JsonCodec.write(body, http.getOutputStream());
            }
            try (InputStream reply = http.getInputStream()) {
                return reply.readAllBytes();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
