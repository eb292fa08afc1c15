package dev.caravan.cli.servers;

import dev.caravan.cli.command.Command;
import dev.caravan.cli.output.Terminal;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.List;

final class GossipKeyGenerate extends Command {
    private static final int KEY_BYTES = 32;

    GossipKeyGenerate(Terminal terminal) {
        super(terminal, "", "Prints a new random key, for server.encrypt or for `install`.");
    }

    @Override
    protected int execute(List<String> arguments) {
        byte[] key = new byte[KEY_BYTES];
        new SecureRandom().nextBytes(key);
        terminal.println(Base64.getEncoder().encodeToString(key));
        return 0;
    }
}
