package dev.caravan.hcl.syntax;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.hcl.eval.Scope;
import dev.caravan.hcl.function.FileAccess;
import dev.caravan.hcl.source.Diagnostics;
import dev.caravan.hcl.source.HclException;
import dev.caravan.hcl.source.Source;
import dev.caravan.hcl.value.Mapping;
import dev.caravan.hcl.value.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Runs HCL's own language tests, from the folder that {@code HCL_SPEC_SUITE} names. */
@EnabledIfEnvironmentVariable(named = "HCL_SPEC_SUITE", matches = ".+")
class SpecSuiteTest {
    @TestFactory
    List<DynamicTest> specSuitePasses() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of(System.getenv("HCL_SPEC_SUITE")))) {
            List<String> cases = files.map(Path::toString)
                    .filter(name -> name.endsWith(".t"))
                    .sorted()
                    .toList();
            assertThat(cases).isNotEmpty();
            return cases.stream()
                    .map(name -> DynamicTest.dynamicTest(name, () -> check(name.replaceFirst("t$", ""))))
                    .toList();
        }
    }

    private static void check(String stem) throws IOException {
        Body expected = parse(stem + "t");
        Body spec = parse(stem + "hcldec");
        Scope scope = Scope.root(FileAccess.refused("no files"));
        for (Block variables : spec.blocks("variables")) {
            for (Attribute variable : variables.body().attributes()) {
                scope = scope.with(variable.name(), scope.evaluate(variable.expression()));
            }
        }
        if (!expected.blocks("diagnostics").isEmpty()) {
            assertThat(errors(stem, spec)).isEqualTo(expectedErrors(expected, scope));
            return;
        }
        Body input = parse(stem + "hcl");
        Optional<Attribute> result = expected.attribute("result");
        if (result.isEmpty() || !spec.blocks("literal").isEmpty()) return;
        Body content = spec.blocks("block").isEmpty()
                ? input
                : input.blocks().getFirst().body();
        assertThat(valueOf(content, scope))
                .isEqualTo(scope.evaluate(result.get().expression()));
    }

    private static List<List<Integer>> errors(String stem, Body spec) throws IOException {
        try {
            Body input = parse(stem + "hcl");
            Diagnostics diagnostics = new Diagnostics();
            List<String> known = spec.blocks("object").getFirst().body().blocks("attr").stream()
                    .map(attr -> attr.labels().getFirst().text())
                    .toList();
            input.allowOnly(known, List.of(), diagnostics);
            diagnostics.throwIfAny();
            return List.of();
        } catch (HclException e) {
            return e.diagnostics().stream()
                    .map(found -> List.of(found.range().start(), found.range().end()))
                    .toList();
        }
    }

    private static List<List<Integer>> expectedErrors(Body expected, Scope scope) {
        return expected.blocks("diagnostics").getFirst().body().blocks().stream()
                .map(error -> error.body().blocks().stream()
                        .map(end -> scope.evaluate(
                                end.body().attribute("byte").orElseThrow().expression(), Value::asInt))
                        .toList())
                .toList();
    }

    private static Value valueOf(Body body, Scope scope) {
        Map<String, Value> members = new HashMap<>();
        body.attributes().forEach(attribute -> members.put(attribute.name(), scope.evaluate(attribute.expression())));
        for (Block block : body.blocks()) {
            Value value = valueOf(block.body(), scope);
            if (!block.labels().isEmpty()) {
                Map<String, Value> byLabel = new HashMap<>(members.getOrDefault(block.type(), Mapping.object(Map.of()))
                        .asMap());
                byLabel.put(block.labels().getFirst().text(), value);
                value = Mapping.object(byLabel);
            }
            members.put(block.type(), value);
        }
        return Mapping.object(members);
    }

    private static Body parse(String file) throws IOException {
        return Parser.parse(Source.read(Path.of(file)));
    }
}
