package dev.caravan.e2e.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Keeps the fuzz targets working, and tries the stated limits that the parsers' own tests do not. */
@Timeout(120)
class TargetsTest {
    @ParameterizedTest
    @EnumSource
    void firstInputsReachPastTheParser(Target target) throws IOException {
        int accepted = 0;
        for (byte[] input : new Corpus(Path.of("../..")).of(target)) accepted += target.feed(input) ? 1 : 0;
        assertThat(accepted).isPositive();
    }

    static Stream<Arguments> pastALimit() {
        String blocks = "dynamic \"%s\" {\nfor_each = range(600)\ncontent {\n%s\n}\n}";
        return Stream.of(
                arguments(Target.EXPRESSION, "[" + "1,".repeat(1_000_001) + "]", "2,?000,?000"),
                arguments(Target.EXPRESSION, "1" + "+1".repeat(600), "512"),
                arguments(Target.EXPRESSION, "range(100001)", "100,?000"),
                arguments(Target.EXPRESSION, "9".repeat(1001), "1,?000"),
                arguments(
                        Target.EXPRESSION,
                        "regex_replace(\"\", \"%s\", \"\")".formatted("a".repeat(2001)),
                        "large|limit"),
                arguments(Target.EXPRESSION, "regex_replace(\"\", \"(a{999}){999}\", \"\")", "large|limit"),
                arguments(
                        Target.JOB,
                        "job \"j\" {\n%s\n}"
                                .formatted(blocks.formatted("group", "")
                                        .replace(
                                                "content {\n",
                                                "labels = [\"g\"]\ncontent {\n" + blocks.formatted("constraint", ""))),
                        "250,?000"),
                arguments(Target.TEMPLATE, "{{ sprig_until 1000001 }}", "1,?000,?000"),
                arguments(Target.TEMPLATE, "{{ regexMatch `(a{999}){999}` `` }}", "large|limit"),
                arguments(Target.FILTER, "ID matches `%s`".formatted("a".repeat(2001)), "large|limit"),
                arguments(Target.POLICY, "a {".repeat(200), "128"));
    }

    @ParameterizedTest(name = "{index}: {0}")
    @MethodSource("pastALimit")
    void inputPastALimitIsRefusedWithIt(Target target, String input, String limit) {
        assertThatThrownBy(() -> target.reader.read(input.getBytes(UTF_8)))
                .isInstanceOf(target.refusal)
                .hasMessageFindingMatch(limit);
    }
}
