package dev.caravan.cli.keyring;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.UsageException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.Id;
import java.util.List;

final class KeyringRemove extends ApiCommand {
    private final Option<Boolean> force = options.flag(
            "force",
            "Remove it even so. The variables that it encrypts are lost, and the identities that it has signed stop working.");

    KeyringRemove(Terminal terminal) {
        super(terminal, "<key>", "Removes a root key, given by its whole ID, unless it is active or still in use.");
    }

    @Override
    protected int execute(List<String> arguments) {
        Id key = Id.tryParse(arguments.getFirst())
                .orElseThrow(
                        () -> new UsageException("Give the key's whole ID, as \"keyring list -verbose\" shows it"));
        api().at("/v1/operator/keyring/key/{}", key).with("force", force.get()).delete();
        terminal.println("Removed encryption key " + key);
        return 0;
    }
}
