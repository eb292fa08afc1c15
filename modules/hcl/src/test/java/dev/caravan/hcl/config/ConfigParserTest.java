package dev.caravan.hcl.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.hcl.source.Source;
import dev.caravan.hcl.value.Json;
import dev.caravan.hcl.value.Value;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigParserTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "plugin \"raw\" { on = true, \"a.b\" = [1, \"${x}\",] }",
                "plugin = {\r\n  raw {\r\n    on = true /* c */ a.b = [0x1, \"${x}\"] # d\r\n  },\r\n}",
                "{\"plugin\": {\"raw\": {\"on\": true, \"gone\": null, \"a.b\": [1, \"${x}\"]}}}"
            })
    void everySpellingGivesTheSameTree(String text) {
        assertThat(json(text)).isEqualTo("{\"plugin\":{\"raw\":{\"a.b\":[1,\"${x}\"],\"on\":true}}}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a { n = 1 }\na { n = 2 }", "{\"a\": [{\"n\": 1}, {\"n\": 2}]}"})
    void repeatedBlocksAreAllKept(String text) {
        assertThat(parse(text).all("a").stream().flatMap(value -> value.sections().stream()))
                .map(section -> section.all("n").getFirst().as(Value::asInt))
                .containsExactly(1, 2);
    }

    @Test
    void stringsKeepWhatIsMeantForOthers() {
        assertThat(json("a = \"${f(\"x\")}\\t\\101\"\nb = <<-E\r\n   x\r\n  y\r\n  E"))
                .isEqualTo("{\"a\":\"${f(\\\"x\\\")}\\tA\",\"b\":\" x\\ny\\n\"}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a {               | f:1:3: This block has no closing brace
            a = debug         | f:1:5: debug is not a value
            a = "x            | f:1:5: This string has no closing quote
            a = [1 2]         | f:1:8: Expected a comma
            a                 | f:1:1: Expected "="
            a = "\\q"         | f:1:6: This is not an escape
            {"a": 1,}         | f:1:9: Invalid JSON
            """)
    void mistakesArePlaced(String text, String message) {
        assertThatThrownBy(() -> parse(text)).hasMessageStartingWith(message);
    }

    private static String json(String text) {
        return parse(text).as(Json::encode);
    }

    private static ConfigValue.Section parse(String text) {
        return ConfigParser.parse(Source.of("f", text));
    }
}
