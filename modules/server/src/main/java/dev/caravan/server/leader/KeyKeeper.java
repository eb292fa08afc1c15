package dev.caravan.server.leader;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.caravan.model.Id;
import dev.caravan.model.variable.VariableKey;
import dev.caravan.server.identity.IdentitySettings;
import dev.caravan.server.keyring.RootKeys;
import dev.caravan.server.variable.Keyring;
import dev.caravan.state.Changes;
import dev.caravan.state.Settings;
import dev.caravan.state.State;
import dev.caravan.state.StoredVariable;
import dev.caravan.state.command.KeyCommand;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Rotates the root key, moves variables off keys that are to be emptied, and forgets keys that nothing needs. A key's
 * successor is published halfway through its life, so that those who check identities know it before it signs any.
 */
final class KeyKeeper implements Duty {
    private static final int VARIABLES_PER_COMMAND = 50;

    private final IdentitySettings.Rotation rotation;
    private final Keyring keyring = new Keyring();
    private Instant nextSweep;

    /** Where the rekeying goes on; null to start from the first variable. */
    private @Nullable VariableKey rekeyedUpTo;

    private Set<Id> rekeying = Set.of();

    KeyKeeper(IdentitySettings.Rotation rotation, Instant now) {
        this.rotation = rotation;
        nextSweep = now.plus(rotation.interval());
    }

    @Override
    public void follow(State state, Changes changes) {}

    @Override
    public Instant run(Leader leader, Instant now) {
        if (leader.state().settings().rootKeys().isEmpty()) return Instant.MAX;
        if (!now.isBefore(nextSweep)) sweep(leader, now);
        Instant next = nextSweep;
        boolean rekeys = false;
        for (Settings.RootKey key : leader.state().settings().rootKeys()) {
            rekeys |= key.rekeying();
            if (key.prepublished()) next = Duty.earlier(next, requireNonNull(key.publishTime()));
        }
        if (!next.isAfter(now)) activateFirstPrepublished(leader);
        if (rekeys) rekeySome(leader);
        return next;
    }

    private void sweep(Leader leader, Instant now) {
        nextSweep = now.plus(rotation.interval());
        List<Settings.RootKey> keys = leader.state().settings().rootKeys();
        Duration halfLife = rotation.lifetime().dividedBy(2);
        Settings.RootKey active = leader.state().settings().activeKey();
        boolean isAgeing = !requireNonNullElse(active.publishTime(), active.createTime())
                .plus(halfLife)
                .isAfter(now);
        if (isAgeing && keys.stream().noneMatch(Settings.RootKey::prepublished)) {
            leader.propose(new KeyCommand.AddRootKey(keyring.newKey(now, now.plus(halfLife)), false));
        }
        for (Settings.RootKey key : keys) {
            if (isOutlived(key, now) && !RootKeys.isInUse(key, leader.state(), now))
                leader.propose(new KeyCommand.RemoveRootKey(key.id()));
        }
    }

    private boolean isOutlived(Settings.RootKey key, Instant now) {
        Instant retired = key.retireTime();
        Instant cutOff = now.minus(rotation.keptFor());
        return retired != null
                && retired.isBefore(cutOff)
                && key.createTime().plus(rotation.lifetime()).isBefore(cutOff);
    }

    private static void activateFirstPrepublished(Leader leader) {
        leader.state().settings().rootKeys().stream()
                .filter(Settings.RootKey::prepublished)
                .min(Comparator.comparing(key -> requireNonNull(key.publishTime())))
                .ifPresent(key -> leader.propose(new KeyCommand.ActivateRootKey(key.id())));
    }

    private void rekeySome(Leader leader) {
        State state = leader.state();
        Set<Id> emptied = state.settings().rootKeys().stream()
                .filter(Settings.RootKey::rekeying)
                .map(Settings.RootKey::id)
                .collect(toSet());
        if (!emptied.equals(rekeying)) rekeyedUpTo = null;
        rekeying = emptied;
        List<StoredVariable> moved = (rekeyedUpTo == null
                        ? state.variables().all()
                        : state.variables().from(rekeyedUpTo))
                .filter(variable -> variable.items() != null
                        && emptied.contains(variable.items().keyId()))
                .limit(VARIABLES_PER_COMMAND)
                .map(variable -> keyring.resealed(state, variable))
                .toList();
        boolean last = moved.size() < VARIABLES_PER_COMMAND;
        rekeyedUpTo = last ? null : moved.getLast().key();
        leader.propose(new KeyCommand.Rekey(moved, last));
    }
}
