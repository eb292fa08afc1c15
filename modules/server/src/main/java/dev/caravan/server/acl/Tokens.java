package dev.caravan.server.acl;

import static java.util.Objects.requireNonNull;

import dev.caravan.acl.AclSettings;
import dev.caravan.model.Durations;
import dev.caravan.model.Id;
import dev.caravan.model.acl.AclToken;
import dev.caravan.model.acl.OneTimeToken;
import dev.caravan.server.Server;
import dev.caravan.state.AclTables;
import dev.caravan.state.Applied;
import dev.caravan.state.Change;
import dev.caravan.state.Refusal;
import dev.caravan.state.command.AclCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Makes and changes tokens. */
public record Tokens(Server server) {
    private static final Duration ONE_TIME_TTL = Duration.ofMinutes(10);

    /** @param secret the operator's choice, or empty */
    public AclToken bootstrap(String secret) {
        if (!secret.isEmpty() && Id.tryParse(secret).isEmpty())
            throw Refusal.invalid("invalid acl token: the secret must be a UUID");
        AclToken token =
                minted(AclToken.named("Bootstrap Token", AclToken.MANAGEMENT).withGlobal(true));
        return save(
                token,
                new AclCommand.BootstrapAcls(secret.isEmpty() ? token : token.withSecretId(secret), resetIndex()));
    }

    private long resetIndex() {
        Path file = server.settings().acl().resetFile();
        try {
            return file == null
                    ? 0
                    : Long.parseLong(
                            Files.readString(file).replace("\uFEFF", "").strip());
        } catch (NoSuchFileException _) {
            return 0;
        } catch (IOException | NumberFormatException _) {
            throw Refusal.invalid(
                    "the server's acl-bootstrap-reset file must be readable, and hold only the reset index");
        }
    }

    /** One with no accessor is new. */
    public AclToken put(AclToken asked) {
        var mistakes = new Mistakes("token");
        mistakes.checkLength("token name", asked.name());
        boolean hasRights = !asked.policies().isEmpty() || !asked.roles().isEmpty();
        switch (asked.type()) {
            case AclToken.CLIENT -> mistakes.addIf(!hasRights, "client token missing policies or roles");
            case AclToken.MANAGEMENT ->
                mistakes.addIf(hasRights, "management token cannot be associated with policies or roles");
            default -> mistakes.add("token type must be client or management");
        }
        if (!asked.accessorId().isEmpty()) {
            mistakes.refuseIfAny();
            return save(asked, new AclCommand.UpdateToken(asked));
        }
        AclToken token = minted(asked);
        if (token.expirationTime() != null)
            checkLifetime(
                    Duration.between(requireNonNull(token.createTime()), token.expirationTime()),
                    server.settings().acl(),
                    mistakes);
        mistakes.refuseIfAny();
        return save(token, new AclCommand.CreateToken(token));
    }

    /** For someone who has logged in. The auth method's limits were checked when it was stored. */
    public AclToken issue(AclToken earned) {
        AclToken token = minted(earned);
        return save(token, new AclCommand.CreateToken(token));
    }

    public static void checkLifetime(Duration lifetime, AclSettings limits, Mistakes mistakes) {
        mistakes.addIf(
                lifetime.compareTo(limits.minTokenTtl()) < 0,
                "expiration time cannot be less than %s in the future"
                        .formatted(Durations.format(limits.minTokenTtl())));
        mistakes.addIf(
                lifetime.compareTo(limits.maxTokenTtl()) > 0,
                "expiration time cannot be more than %s in the future"
                        .formatted(Durations.format(limits.maxTokenTtl())));
    }

    public OneTimeToken createOneTime(AclToken token) {
        String secret = UUID.randomUUID().toString();
        return server.submit(new AclCommand.CreateOneTimeToken(secret, token.accessorId(), ONE_TIME_TTL))
                .state()
                .acl()
                .oneTimeTokens()
                .at(secret);
    }

    /** Uses the one-time token up. Empty if it, or the token that it stands for, is no longer good. */
    public Optional<AclToken> exchange(String oneTimeSecret) {
        Applied applied = server.submit(new AclCommand.DeleteOneTimeTokens(List.of(oneTimeSecret)));
        AclTables acl = applied.state().acl();
        Instant now = Instant.now();
        return applied.changes().acl().oneTimeTokens().stream()
                .map(Change::latest)
                .filter(used -> now.isBefore(used.expiresAt()))
                .flatMap(used -> acl.tokens().find(used.accessorId()).stream())
                .filter(token -> !token.hasExpired(now))
                .map(acl::withCurrentRoles)
                .findFirst();
    }

    /** {@link UUID#randomUUID} draws on a secure source, which the IDs of a transaction do not. */
    private static AclToken minted(AclToken asked) {
        Instant now = Instant.now();
        boolean byTtl = asked.expirationTime() == null && !asked.expirationTtl().isZero();
        return asked.with()
                .accessorId(UUID.randomUUID().toString())
                .secretId(UUID.randomUUID().toString())
                .createTime(now)
                .expirationTime(byTtl ? now.plus(asked.expirationTtl()) : asked.expirationTime())
                .build();
    }

    private AclToken save(AclToken token, AclCommand command) {
        return server.submit(command).state().acl().tokens().at(token.accessorId());
    }
}
