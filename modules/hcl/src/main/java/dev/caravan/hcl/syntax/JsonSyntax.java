package dev.caravan.hcl.syntax;

import dev.caravan.hcl.source.Diagnostics;
import dev.caravan.hcl.source.HclException;
import dev.caravan.hcl.source.Limits;
import dev.caravan.hcl.source.Range;
import dev.caravan.hcl.source.Source;
import dev.caravan.hcl.value.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/** Reads JSON into literals, tuples and objects that know their place. Strings are never templates. */
public final class JsonSyntax {
    /** A member of this name is HCL's way to write a comment in JSON. */
    static final String COMMENT = "//";

    private JsonSyntax() {}

    public static boolean looksLikeJson(Source source) {
        return source.text().stripLeading().startsWith("{");
    }

    public static Expression parse(Source source) {
        return Reader.read(source);
    }

    /** The name of a member of an object that {@link #parse} gave. */
    public static String nameOf(Expression.Item member) {
        return ((Expression.Literal) member.key()).value().asString();
    }

    static Body parseAttributes(Source source) {
        var root = (Expression.ObjectOf) parse(source);
        Diagnostics diagnostics = new Diagnostics();
        Map<String, Attribute> attributes = new LinkedHashMap<>();
        for (Expression.Item item : root.items()) {
            String name = nameOf(item);
            if (name.equals(COMMENT)) continue;
            Attribute attribute = new Attribute(name, item.key().range(), item.value());
            Attribute earlier = attributes.putIfAbsent(name, attribute);
            if (earlier != null) diagnostics.add(Parser.redefined(attribute, earlier));
        }
        diagnostics.throwIfAny();
        return new Body(List.copyOf(attributes.values()), List.of(), root.range());
    }

    /** A class of its own, so that Jackson loads only for a file that is JSON. */
    private static final class Reader {
        private final Source source;
        private final JsonParser parser;
        private int values;

        private Reader(Source source, JsonParser parser) {
            this.source = source;
            this.parser = parser;
        }

        static Expression read(Source source) {
            char[] text = source.validText().toCharArray();
            try (JsonParser parser = new JsonFactory().createParser(ObjectReadContext.empty(), text)) {
                Reader reader = new Reader(source, parser);
                if (parser.nextToken() == null)
                    throw new HclException(source.range(0, 0), "Invalid JSON: it is empty.");
                Expression value = reader.value(0);
                if (parser.nextToken() != null) throw reader.error("Invalid JSON: more follows the value.");
                return value;
            } catch (JacksonException e) {
                int at =
                        e.getLocation() == null ? 0 : Math.clamp(e.getLocation().getCharOffset(), 0, text.length);
                String reason = e.getOriginalMessage()
                        .replaceFirst("(?s)( \\((start marker|for \\w+ starting)|: enable ).*", "");
                throw new HclException(source.range(at, at), "Invalid JSON: " + reason + ".");
            }
        }

        private Expression value(int depth) {
            if (depth >= Limits.NESTING)
                throw error("This is nested deeper than the limit of " + Limits.NESTING + " levels.");
            if (++values > Limits.TOKENS) throw error("There are more than the limit of " + Limits.TOKENS + " values.");
            int start = start();
            return switch (parser.currentToken()) {
                case START_OBJECT -> new Expression.ObjectOf(items(depth), since(start));
                case START_ARRAY -> new Expression.TupleOf(elements(depth), since(start));
                case VALUE_STRING -> new Expression.Literal(Value.of(parser.getString()), since(start));
                case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT ->
                    ExpressionParser.number(source.range(start, start + parser.getStringLength()));
                case VALUE_TRUE, VALUE_FALSE ->
                    new Expression.Literal(Value.of(parser.getBooleanValue()), since(start));
                default -> new Expression.Literal(Value.NULL, since(start));
            };
        }

        private List<Expression.Item> items(int depth) {
            List<Expression.Item> items = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_OBJECT) {
                String name = parser.currentName();
                var key = new Expression.Literal(Value.of(name), source.range(start(), start() + name.length() + 2));
                parser.nextToken();
                items.add(new Expression.Item(key, value(depth + 1)));
            }
            return items;
        }

        private List<Expression> elements(int depth) {
            List<Expression> elements = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) elements.add(value(depth + 1));
            return elements;
        }

        private int start() {
            return (int) parser.currentTokenLocation().getCharOffset();
        }

        private Range since(int start) {
            return source.range(start, (int) parser.currentLocation().getCharOffset());
        }

        private HclException error(String message) {
            return new HclException(source.range(start(), start()), message);
        }
    }
}
