package dev.caravan.hcl.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.hcl.source.Diagnostic;
import dev.caravan.hcl.source.HclException;
import dev.caravan.hcl.source.Source;
import dev.caravan.hcl.syntax.Expression;
import dev.caravan.hcl.syntax.JsonSyntax;
import dev.caravan.hcl.value.Json;
import dev.caravan.hcl.value.Mapping;
import dev.caravan.hcl.value.Sequence;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueException;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The functions that encode and decode text. */
final class EncodingFunctions {
    private EncodingFunctions() {}

    static @Nullable Builtin find(String name) {
        return switch (name) {
            case "base64decode" -> Builtin.ofText(text -> utf8(base64(text), "the result"));
            case "base64encode" -> Builtin.ofText(text -> Base64.getEncoder().encodeToString(text.getBytes(UTF_8)));
            case "csvdecode" -> Builtin.of(text -> Csv.decode(text.asString()));
            case "jsondecode" -> Builtin.of(text -> json(text.asString())).costing(20);
            case "jsonencode" -> Builtin.of(value -> Value.of(Json.encode(value)));
            case "urlencode" ->
                Builtin.ofText(text ->
                        URLEncoder.encode(text, UTF_8).replace("*", "%2A").replace("%7E", "~"));
            case "yamldecode" ->
                Builtin.of(text -> YamlReader.decode(text.asString())).costing(100);
            case "yamlencode" -> Builtin.of(value -> Value.of(YamlWriter.encode(value)));
            default -> null;
        };
    }

    static byte[] base64(String text) {
        try {
            return Base64.getDecoder().decode(text.replace("\n", "").replace("\r", ""));
        } catch (IllegalArgumentException e) {
            throw new ValueException("the text is not valid base64");
        }
    }

    static String utf8(byte[] bytes, String what) {
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException e) {
            throw new ValueException(what + " is not valid UTF-8");
        }
    }

    private static Value json(String text) {
        try {
            return valueOf(JsonSyntax.parse(Source.of("JSON", text)));
        } catch (HclException e) {
            Diagnostic problem = e.diagnostics().getFirst();
            String reason = problem.message().substring(0, problem.message().length() - 1);
            throw new ValueException(reason + ", at line " + problem.range().line() + ", column "
                    + problem.range().column());
        }
    }

    private static Value valueOf(Expression json) {
        return switch (json) {
            case Expression.TupleOf tuple ->
                Sequence.tuple(tuple.elements().stream()
                        .map(EncodingFunctions::valueOf)
                        .toList());
            case Expression.ObjectOf object -> {
                Map<String, Value> attributes = new HashMap<>();
                object.items()
                        .forEach(item -> attributes.put(valueOf(item.key()).asString(), valueOf(item.value())));
                yield Mapping.object(attributes);
            }
            default -> ((Expression.Literal) json).value();
        };
    }
}
