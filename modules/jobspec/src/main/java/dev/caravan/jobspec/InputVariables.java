package dev.caravan.jobspec;

import static java.util.Objects.requireNonNull;

import dev.caravan.hcl.eval.Scope;
import dev.caravan.hcl.eval.TypeExpressions;
import dev.caravan.hcl.source.Diagnostics;
import dev.caravan.hcl.source.HclException;
import dev.caravan.hcl.source.Range;
import dev.caravan.hcl.source.Source;
import dev.caravan.hcl.source.Spelling;
import dev.caravan.hcl.syntax.Attribute;
import dev.caravan.hcl.syntax.Block;
import dev.caravan.hcl.syntax.Body;
import dev.caravan.hcl.syntax.Expression;
import dev.caravan.hcl.syntax.Parser;
import dev.caravan.hcl.value.Mapping;
import dev.caravan.hcl.value.Type;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueException;
import dev.caravan.model.FrozenMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The {@code variable} and {@code variables} blocks of a file, and the values that they end up with. */
final class InputVariables {
    private static final Pattern NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}\\p{M}_-]*");

    /** A value and the text that gave it. */
    private record Given(Value value, Range range) {}

    /** With no declared type, the variable is taken to be like its default. */
    private record Declaration(
            Range range, @Nullable Type declared, @Nullable Given fallback, List<Block> rules) {
        Type shape() {
            return declared != null ? declared : fallback == null ? Type.Simple.ANY : Type.of(fallback.value());
        }

        Type type() {
            return declared != null || shape() instanceof Type.Simple ? shape() : Type.Simple.ANY;
        }
    }

    private final Scope scope;
    private final Diagnostics diagnostics;
    private final Map<String, Declaration> declarations = new LinkedHashMap<>();

    InputVariables(Body file, Scope scope, Diagnostics diagnostics) {
        this.scope = scope;
        this.diagnostics = diagnostics;
        file.blocks("variable").forEach(this::declare);
        for (Block block : file.blocks("variables")) {
            block.body().blocks().forEach(inner -> diagnostics.error(inner.typeRange(), "No block is expected here."));
            for (Attribute attribute : block.body().attributes()) {
                declare(attribute.name(), new Declaration(attribute.nameRange(), null, evaluate(attribute), List.of()));
            }
        }
    }

    private void declare(Block block) {
        if (block.labels().size() != 1
                || !NAME.matcher(block.labels().getFirst().text()).matches()) {
            diagnostics.error(
                    block.typeRange(), "A variable block needs one label: a name of letters, digits, _ and -.");
            return;
        }
        Body body = block.body();
        body.allowOnly(List.of("type", "default", "description"), List.of("validation"), diagnostics);
        Type type = body.attribute("type")
                .flatMap(attribute -> diagnostics.attempt(() -> TypeExpressions.parse(attribute.expression())))
                .orElse(null);
        Given fallback = body.attribute("default").map(this::evaluate).orElse(null);
        Block.Label name = block.labels().getFirst();
        declare(name.text(), new Declaration(name.range(), type, fallback, body.blocks("validation")));
    }

    private void declare(String name, Declaration declaration) {
        if (declarations.putIfAbsent(name, declaration) != null) {
            diagnostics.error(declaration.range(), "Duplicate variable \"" + name + "\".");
        }
    }

    private Given evaluate(Attribute attribute) {
        Expression expression = attribute.expression();
        return new Given(diagnostics.attempt(() -> scope.evaluate(expression)).orElse(Value.NULL), expression.range());
    }

    /** The object that expressions know as {@code var}. */
    Value resolve(Variables inputs) {
        Map<String, Given> given = gather(inputs);
        Map<String, Value> values = new HashMap<>();
        declarations.forEach((name, declaration) -> {
            Given chosen = given.getOrDefault(name, declaration.fallback());
            if (chosen == null) {
                diagnostics.error(
                        declaration.range(),
                        "Unset variable \"%s\". Give it a default, or a value as in -var %s=VALUE."
                                .formatted(name, name));
            } else {
                convert(name, declaration, chosen).ifPresent(value -> values.put(name, value));
            }
        });
        Value all = Mapping.object(values);
        if (diagnostics.isEmpty()) {
            declarations.forEach((name, declaration) -> {
                Given chosen = requireNonNull(given.getOrDefault(name, declaration.fallback()));
                declaration.rules().forEach(rule -> validate(name, chosen.range(), rule, scope.with("var", all)));
            });
        }
        return all;
    }

    /** What a submission records of flags and the environment. */
    Map<String, String> givenOneByOne(Variables inputs) {
        Map<String, String> given = new HashMap<>(inputs.flags());
        declarations
                .keySet()
                .forEach(name -> inputs.fromEnvironment(name).ifPresent(text -> given.putIfAbsent(name, text)));
        return FrozenMap.copyOf(given);
    }

    private Map<String, Given> gather(Variables inputs) {
        Map<String, Given> given = new HashMap<>();
        declarations.forEach((name, declaration) -> inputs.fromEnvironment(name)
                .ifPresent(text -> given.put(name, read(Source.of("NOMAD_VAR_" + name, text), declaration))));
        for (Source file : inputs.files()) {
            diagnostics.attempt(() -> Parser.parseNativeOrJson(file)).ifPresent(body -> {
                body.blocks()
                        .forEach(block -> diagnostics.error(block.typeRange(), "A variable file cannot hold blocks."));
                for (Attribute attribute : body.attributes()) {
                    if (declared(attribute.name(), attribute.nameRange(), inputs.strict()) != null) {
                        given.put(attribute.name(), evaluate(attribute));
                    }
                }
            });
        }
        inputs.flags().forEach((name, text) -> {
            Source source = Source.of("-var " + name, text);
            Declaration declaration = declared(name, whole(source), inputs.strict());
            if (declaration != null) {
                given.put(name, read(source, declaration));
            }
        });
        return given;
    }

    private @Nullable Declaration declared(String name, Range range, boolean strict) {
        Declaration declaration = declarations.get(name);
        if (declaration == null && strict) {
            diagnostics.error(
                    range,
                    "The job declares no variable \"" + name + "\"."
                            + Spelling.didYouMean(name, declarations.keySet()));
        }
        return declaration;
    }

    /** Text from a flag or the environment is an expression only where a collection is wanted. */
    private Given read(Source text, Declaration declaration) {
        Value value = declaration.shape() instanceof Type.Simple
                ? Value.of(text.text())
                : diagnostics
                        .attempt(() -> scope.evaluate(Parser.parseExpression(text)))
                        .orElse(Value.NULL);
        return new Given(value, whole(text));
    }

    private static Range whole(Source source) {
        return source.range(0, source.text().length());
    }

    private Optional<Value> convert(String name, Declaration declaration, Given given) {
        try {
            return Optional.of(declaration.type().convert(given.value()));
        } catch (ValueException e) {
            diagnostics.error(given.range(), "Invalid value for variable \"" + name + "\": " + e.reason() + ".");
            return Optional.empty();
        }
    }

    private void validate(String name, Range value, Block rule, Scope withVariables) {
        rule.body().allowOnly(List.of("condition", "error_message"), List.of(), diagnostics);
        Optional<Attribute> condition = rule.body().attribute("condition");
        Optional<Attribute> message = rule.body().attribute("error_message");
        if (condition.isEmpty() || message.isEmpty()) {
            diagnostics.error(rule.typeRange(), "A validation block needs a condition and an error_message.");
            return;
        }
        try {
            if (!withVariables.evaluate(condition.get().expression(), Value::asBool)) {
                String reason = withVariables.evaluate(message.get().expression(), Value::asString);
                diagnostics.error(
                        value,
                        "Invalid value for variable \"%s\", by the rule at %s: %s"
                                .formatted(name, rule.typeRange(), reason));
            }
        } catch (HclException e) {
            diagnostics.addAll(e);
        }
    }
}
