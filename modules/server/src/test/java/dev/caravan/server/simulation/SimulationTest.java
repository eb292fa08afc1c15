package dev.caravan.server.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** The first seeds of the {@link Simulation}. {@code scripts/simulate} plays any others. */
class SimulationTest {
    @Test
    void everySeedKeepsTheInvariantsAndComesToRest() {
        assertThat(LongStream.range(0, 300).mapToObj(Simulation::failureOf).flatMap(Optional::stream))
                .isEmpty();
    }

    @Test
    void aSeedReplaysExactly() {
        for (long seed = 0; seed < 4; seed++)
            assertThat(new Simulation(seed).play()).isEqualTo(new Simulation(seed).play());
    }
}
