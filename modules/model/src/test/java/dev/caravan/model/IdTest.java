package dev.caravan.model;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class IdTest {
    @Property(seed = "1", tries = 300)
    void idsSortAsTheirTextDoes(@ForAll long a, @ForAll long b, @ForAll long c) {
        Id left = new Id(a, b);
        Id right = new Id(c, a);
        assertThat(Id.parse(left.toString())).isEqualTo(left);
        assertThat(Integer.signum(left.compareTo(right)))
                .isEqualTo(Integer.signum(left.toString().compareTo(right.toString())));
    }

    @Test
    void aPrefixSpansTheIdsThatBeginWithIt() {
        assertThat(Id.prefixRange("abcdef01-2"))
                .contains(new Id.Range(
                        Id.parse("abcdef01-2000-0000-0000-000000000000"),
                        Id.parse("abcdef01-2fff-ffff-ffff-ffffffffffff")));
        assertThat(Id.prefixRange("web")).isEmpty();
    }
}
