package dev.caravan.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FilterTest {
    private record Fields(Map<String, Optional<Object>> values) implements View.Struct {
        @Override
        public boolean has(String field) {
            return values.containsKey(field);
        }

        @Override
        public Object get(String field) {
            return values.get(field).orElse(null);
        }
    }

    private static final Fields JOB = new Fields(Map.of(
            "ID", Optional.of("web"),
            "Priority", Optional.of(50),
            "Stop", Optional.of(false),
            "Periodic", Optional.empty(),
            "Type", Optional.of(Thread.State.NEW),
            "Meta", Optional.of(Map.of("k", "v", "a.b/c", "5")),
            "Datacenters", Optional.of(List.of("east", "west")),
            "Groups", Optional.of(List.of(new Fields(Map.of("Ports", Optional.of(List.of(80L, 443L))))))));

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ID == \"w\\x65b\" and ID == web and ID != `api`",
                "Priority == 50 and Priority == \"0x32\" and Priority != -1 and Stop == false and Type == NEW",
                "east in Datacenters and \"north\" not in Datacenters and Datacenters contains west and Datacenters.1 == west",
                "ID contains e and ID not contains x and k in Meta and Meta not contains v",
                "ID matches \"^w\" and ID not matches `\\d`",
                "Meta.k == v and Meta[\"a.b/c\"] == 5 and \"/Meta/a.b~1c\" == \"5\"",
                "Meta.x != v and Meta.x != \"\" and Meta.x is empty and a not in Meta.x and Meta.x not matches \"\"",
                "Meta is not empty and Periodic is nil and ID is not nil and Periodic.Enabled != true",
                "ID == web or ID == a and ID == b",
                "not (ID == a or ID == b) and not not ID == web",
                "ID == web or Nope == 1",
                "all Groups as i, g { i == 0 and (any g.Ports as p { p == 443 }) and 80 in g.Ports }",
                "any Meta as k { k == k } and any Meta as _, v { v == 5 } and all Periodic as p { p == 1 }"
            })
    void expressionSelectsTheItemAndItsOppositeDoesNot(String expression) {
        assertThat(matches(expression)).isTrue();
        assertThat(matches("not (" + expression + ")")).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ID ==                  | column 6: expected a value, but found the end
            Priority > 5           | column 10: expected ==, !=, in, contains, matches or is, but found ">"
            ID == a AND ID == b    | column 9: expected "and" or "or", but found "AND"
            "web" == ID            | column 1: a field is required on this side, without quotes
            ID == "a               | column 7: this string has no closing quote
            (ID == a               | column 9: expected ")", but found the end
            ID matches "("         | column 12: this pattern is not valid: missing closing )
            ID matches "((a{999}){999}){999}" | column 12: this pattern is too large
            Groups.0.Nope == 1     | there is no field Groups.0.Nope
            Priority == high       | Priority is a number, not "high"
            Datacenters == east    | Datacenters cannot be compared with a single value
            any ID as c { c == 1 } | ID is not a list or a map
            """)
    void mistakeIsNamed(String expression, String message) {
        assertThatThrownBy(() -> matches(expression))
                .isInstanceOf(FilterException.class)
                .hasMessage(message);
    }

    @Test
    void runawayFilterIsRefused() {
        assertThatThrownBy(() -> matches("(".repeat(10_000))).hasMessageContaining("nested deeper");
        assertThatThrownBy(() -> matches("any Meta as k {".repeat(40) + "k == x" + "}".repeat(40)))
                .hasMessageContaining("steps");
    }

    private static boolean matches(String expression) {
        return Filter.compile(expression).matches(JOB, value -> value instanceof Enum<?> word ? word.name() : value);
    }
}
