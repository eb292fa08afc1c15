package dev.caravan.cli.node;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.output.Table;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Times;
import dev.caravan.model.Id;
import dev.caravan.model.view.IdentityBodies;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

final class NodeIdentityGet extends ApiCommand {
    private static final Set<String> TIMES = Set.of("exp", "iat", "nbf");

    private final DataFormat format = new DataFormat(options, terminal);

    NodeIdentityGet(Terminal terminal) {
        super(terminal, "<node>", "Shows the claims of the token with which a node calls the API.");
    }

    @Override
    protected int execute(List<String> arguments) {
        Id node = Nodes.find(api(), arguments.getFirst());
        var claims = new TreeMap<>(api().at("/v1/client/identity")
                .with("node_id", node)
                .get(IdentityBodies.NodeClaims.class)
                .claims());
        if (format.isChosen()) return format.print(claims, Object.class);
        terminal.println(Table.of(claims.entrySet())
                .column("Claim Key", Map.Entry::getKey)
                .column(
                        "Claim Value",
                        claim -> TIMES.contains(claim.getKey()) && claim.getValue() instanceof Number seconds
                                ? Times.format(Instant.ofEpochSecond(seconds.longValue()))
                                : claim.getValue()));
        return 0;
    }
}
