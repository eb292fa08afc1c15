package dev.caravan.cli.node;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.view.IdentityBodies;
import java.time.Duration;
import java.util.List;

final class NodeIntroCreate extends ApiCommand {
    private final Option<String> name =
            options.text("node-name", "name", "Let only a node of this name join; any by default.");
    private final Option<String> pool =
            options.text("node-pool", "name", "The pool that it may join; \"default\" by default.");
    private final Option<Duration> ttl =
            options.duration("ttl", Duration.ZERO, "For how long the token is good, up to the servers' limit.");
    private final DataFormat format = new DataFormat(options, terminal);

    NodeIntroCreate(Terminal terminal) {
        super(
                terminal,
                "",
                "Makes a token that lets a new node join. Give it to the node's agent with -client-intro-token.");
    }

    @Override
    protected int execute(List<String> arguments) {
        return format.printOne(
                api().at("/v1/acl/identity/client-introduction-token")
                        .put(new IdentityBodies.Introduce(name.get(), pool.get(), ttl.get())),
                IdentityBodies.Introduction.class,
                made -> terminal.println("Successfully generated client introduction token:\n\n" + made.jwt()));
    }
}
