package dev.caravan.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.cli.output.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs command lines against a canned agent, as a user's shell would. */
final class Shell implements AutoCloseable {
    static final String ID = "11111111-2222-3333-4444-555555555555";

    record Result(int status, String out, String err) {}

    final CannedAgent agent;
    final Map<String, String> environment = new HashMap<>();
    String input = "";
    Terminal.Attended attended = Terminal.Attended.NONE;

    Shell(CannedAgent agent) {
        this.agent = agent;
        environment.put("NOMAD_ADDR", agent.address());
    }

    /** Adds replies, in whose JSON a single quote stands for a double one and $ID for {@link #ID}. */
    void replies(String route, String... bodies) {
        for (String body : bodies)
            agent.reply(route.replace("$ID", ID), 200, body.replace('\'', '"').replace("$ID", ID));
    }

    Result run(String... words) {
        var out = new ByteArrayOutputStream();
        var err = new ByteArrayOutputStream();
        var in = new ByteArrayInputStream(input.getBytes(UTF_8));
        int status = Main.run(new Terminal(in, out, err, environment, attended), List.of(words));
        return new Result(status, out.toString(UTF_8), err.toString(UTF_8));
    }

    CannedAgent.Request lastRequest() {
        return agent.requests().getLast();
    }

    @Override
    public void close() throws IOException {
        agent.close();
    }
}
