package dev.caravan.cli.keyring;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.UsageException;
import dev.caravan.cli.command.Verbose;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.view.IdentityBodies;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;

final class KeyringRotate extends ApiCommand {
    private final Option<Boolean> now = options.flag("now", "Have the new key take over at once, as after a leak.");
    private final Option<Duration> prepublish = options.duration(
            "prepublish",
            Duration.ZERO,
            "Publish the new key for this long before it takes over, so that others know it before it signs.");
    private final Option<Boolean> full =
            options.flag("full", "Also encrypt every variable anew, in the background. Needs -now.");
    private final Verbose verbose = Verbose.declare(options);

    KeyringRotate(Terminal terminal) {
        super(
                terminal,
                "",
                "Adds a root key, for new variables and identities. What the earlier keys encrypt or have signed stays good.");
    }

    @Override
    protected int execute(List<String> arguments) {
        now.excludes(prepublish);
        full.excludes(prepublish);
        if (!now.get() && !prepublish.get().isPositive())
            throw new UsageException(
                    "One of \"-now\" or \"-prepublish\" must be used: -now if a key has leaked, and otherwise -prepublish=<duration>");
        Long publishNanos = now.get()
                ? null
                : TimeUnit.MILLISECONDS.toNanos(
                        Instant.now().plus(prepublish.get()).toEpochMilli());
        IdentityBodies.Rotated rotated = api().at("/v1/operator/keyring/rotate")
                .with("full", full.get())
                .with("publish_time", publishNanos)
                .put()
                .as(IdentityBodies.Rotated.class);
        terminal.println(KeyringList.table(List.of(rotated.key()), verbose));
        return 0;
    }
}
