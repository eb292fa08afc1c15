package dev.caravan.agent;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class IdleMemoryTest {
    private final IdleMemory memory = new IdleMemory();

    private boolean collectsAt(long sizeMib, long usedMib) {
        return memory.isWorthCollecting(sizeMib << 20, usedMib << 20);
    }

    @Test
    void collectsOnceAfterEachBusySpell() {
        assertThat(collectsAt(400, 300)).isFalse();
        assertThat(collectsAt(400, 200)).isFalse();
        assertThat(collectsAt(400, 201)).isTrue();

        assertThat(collectsAt(120, 100)).isFalse();
        assertThat(collectsAt(120, 101)).isFalse();
        assertThat(collectsAt(130, 102)).isFalse();

        assertThat(collectsAt(300, 250)).isFalse();
        assertThat(collectsAt(300, 250)).isTrue();
        assertThat(collectsAt(300, 250)).isFalse();
    }
}
