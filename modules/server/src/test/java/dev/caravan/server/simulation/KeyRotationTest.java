package dev.caravan.server.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.Id;
import dev.caravan.model.variable.Variable;
import dev.caravan.model.variable.VariableKey;
import dev.caravan.server.variable.Keyring;
import dev.caravan.state.Settings;
import dev.caravan.state.command.KeyCommand;
import dev.caravan.state.command.VariableCommand;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class KeyRotationTest {
    private final SimulatedCluster cluster = SimulatedCluster.withNodes(0);
    private final Keyring keyring = new Keyring();
    private Id first;

    @BeforeEach
    void addFirstKey() {
        Settings.RootKey key = keyring.newKey(cluster.now(), null);
        cluster.submit(new KeyCommand.AddRootKey(key, false));
        first = key.id();
    }

    @Test
    void successorIsPublishedHalfwayAndTakesOverAndThenTheOldKeyGoes() {
        pass(Duration.ofDays(14));
        assertThat(keys()).hasSize(1);

        pass(Duration.ofDays(2));
        assertThat(keys()).extracting(Settings.RootKey::prepublished).containsExactly(false, true);
        Id second = keys().getLast().id();

        cluster.elect();
        pass(Duration.ofDays(15));
        assertThat(cluster.state().settings().activeKey().id()).isEqualTo(second);
        assertThat(cluster.state().settings().rootKey(first)).isPresent();

        pass(Duration.ofHours(2));
        assertThat(cluster.state().settings().rootKey(first)).isEmpty();
    }

    @Test
    void keyStaysWhileAVariableNeedsItAndAFullRotationFreesIt() {
        for (int i = 0; i < 120; i++) {
            var path = new VariableKey("default", "app/" + i);
            cluster.submit(new VariableCommand.PutVariable(
                    path, keyring.seal(cluster.state(), path, Map.of("v", "" + i)), null, ""));
        }
        List<Variable> before = variables();
        cluster.submit(new KeyCommand.AddRootKey(keyring.newKey(cluster.now(), null), false));
        pass(Duration.ofDays(40));
        assertThat(cluster.state().settings().rootKey(first)).isPresent();

        cluster.submit(new KeyCommand.AddRootKey(keyring.newKey(cluster.now(), null), true));
        pass(Duration.ofHours(2));
        pass(Duration.ofHours(2));

        assertThat(cluster.state().settings().rootKey(first)).isEmpty();
        assertThat(keys()).noneMatch(Settings.RootKey::rekeying);
        assertThat(variables()).isEqualTo(before);
    }

    private void pass(Duration span) {
        cluster.skip(span);
        cluster.advanceSeconds(5);
    }

    private List<Settings.RootKey> keys() {
        return cluster.state().settings().rootKeys();
    }

    private List<Variable> variables() {
        return cluster.state()
                .variables()
                .all()
                .map(stored -> keyring.open(cluster.state(), stored))
                .toList();
    }
}
