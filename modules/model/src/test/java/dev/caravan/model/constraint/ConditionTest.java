package dev.caravan.model.constraint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.codec.WireNames;
import dev.caravan.model.job.Operator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConditionTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a             | is               | a             | true
                          | =                | a             | false
                          | !=               | a             | true
                          | <                | z             | false
                          | is_not_set       |               | true
            10            | >                | 9             | true
            1.25          | <                | 2.5           | true
            b10           | >                | b9            | false
            east-1        | regexp           | st-1$         | true
            a             | regexp           | (             | false
            ssd, fast     | set_contains     | fast,ssd      | true
            ssd           | set_contains_all | fast,ssd      | false
            ssd           | set_contains_any | fast, ssd     | true
            1.10.0        | version          | >= 1.9, < 2   | true
            v1.2          | version          | 1.2.0         | true
            1.10.0-beta1  | version          | >= 1.1        | false
            1.2.0-rc.10   | version          | > 1.2.0-rc.9  | true
            1.9.3         | version          | ~> 1.1        | true
            1.3.0         | version          | ~> 1.2.1      | false
            1.10.0-beta1  | semver           | < 1.10.0      | true
            1.10.0-beta1  | semver           | >= 1.3.0      | true
            1.0.0+build   | semver           | = 1.0.0       | true
            unknown       | semver           | >= 0          | false
            """)
    void anAttributeIsComparedAsInNomad(String value, String operator, String wanted, boolean met) {
        assertThat(Condition.compile(WireNames.require(Operator.class, operator), wanted)
                        .test(value))
                .isEqualTo(met);
    }
}
