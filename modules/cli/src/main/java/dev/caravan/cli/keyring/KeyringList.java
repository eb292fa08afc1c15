package dev.caravan.cli.keyring;

import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Verbose;
import dev.caravan.cli.output.Table;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Times;
import dev.caravan.model.codec.WireNames;
import dev.caravan.model.view.IdentityBodies;
import java.util.List;

final class KeyringList extends ApiCommand {
    private final Verbose verbose = Verbose.declare(options);

    KeyringList(Terminal terminal) {
        super(terminal, "", "Lists the root keys' IDs, states and dates. The keys themselves never leave the servers.");
    }

    @Override
    protected int execute(List<String> arguments) {
        terminal.println(table(keys(api()), verbose));
        return 0;
    }

    static List<IdentityBodies.Key> keys(ApiClient api) {
        return api.at("/v1/operator/keyring/keys").list(IdentityBodies.Key.class);
    }

    static Table<IdentityBodies.Key> table(List<IdentityBodies.Key> keys, Verbose verbose) {
        return Table.<IdentityBodies.Key>of(keys)
                .column("Key", key -> verbose.id(key.keyId()))
                .column("State", key -> WireNames.of(key.state()))
                .column("Create Time", key -> Times.format(key.createTime()))
                .column("Publish Time", key -> key.publishTime() == null ? null : Times.format(key.publishTime()));
    }
}
