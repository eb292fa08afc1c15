package dev.caravan.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.caravan.model.Id;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IdRowsTest {
    @Test
    void refusesTwoRowsWithOneId() {
        Id id = new Id(1, 2);
        assertThatIllegalStateException()
                .isThrownBy(() -> Table.<String>byId().holding(List.of("one", "other"), _ -> id))
                .withMessage("two rows have the ID 00000000-0000-0001-0000-000000000002");
    }

    /** The masks make IDs that are random, that share long prefixes, and that differ only in their last digits. */
    @ParameterizedTest
    @ValueSource(longs = {-1, 0xf0f0_0000_0000_0003L, 0x8000_0000_0000_0011L, 0})
    void behavesAsASortedMapAndLeavesEarlierVersionsAlone(long mask) {
        var random = new SplittableRandom(mask);
        List<Id> ids = Stream.generate(() -> new Id(random.nextLong() & mask, random.nextLong() & (mask | 0xff)))
                .limit(400)
                .toList();
        Rows<Id, Integer> rows = new IdRows<>();
        TreeMap<Id, Integer> expected = new TreeMap<>();
        for (int round = 0; round < 200; round++) {
            Map<Id, Rows.Edit<Id, Integer>> edits = new HashMap<>();
            boolean shrinks = round / 25 % 2 == 1;
            for (int left = random.nextInt(round % 5 == 0 ? 600 : 4); left > 0; left--) {
                Id id = ids.get(random.nextInt(ids.size()));
                edits.put(id, new Rows.Edit<>(id, shrinks || random.nextInt(4) == 0 ? null : round));
            }
            Rows<Id, Integer> earlier = rows;
            var earlierEntries = List.copyOf(new TreeMap<>(expected).entrySet());

            rows = rows.with(List.copyOf(edits.values()));
            edits.forEach((id, edit) -> expected.compute(id, (_, _) -> edit.row()));

            assertThat(List.copyOf(earlier.entrySet())).isEqualTo(earlierEntries);
            assertThat(rows.size()).isEqualTo(expected.size());
            assertThat(ids.stream().map(rows::get).toList())
                    .isEqualTo(ids.stream().map(expected::get).toList());
            Id first = ids.get(random.nextInt(ids.size()));
            assertThat(rows.from(first).toList())
                    .isEqualTo(List.copyOf(expected.tailMap(first).entrySet()));
        }
    }
}
