package dev.caravan.template.format;

import dev.caravan.template.value.Dict;
import dev.caravan.template.value.Limits;
import dev.caravan.template.value.TemplateException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/** Reads JSON as Go does when it knows no types: every number is a float. */
public final class JsonReader {
    private static final JsonFactory FACTORY = new JsonFactory();

    private JsonReader() {}

    public static @Nullable Object read(String text) {
        try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), text)) {
            if (parser.nextToken() == null) throw new TemplateException("the JSON is empty");
            Object value = value(parser, 0);
            if (parser.nextToken() != null) throw new TemplateException("the JSON goes on after its value");
            return value;
        } catch (JacksonException e) {
            // The text may be a secret, and Jackson's own message would quote it in the task's events.
            var at = e.getLocation();
            throw new TemplateException("the JSON is not valid"
                    + (at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr()));
        }
    }

    private static @Nullable Object value(JsonParser parser, int depth) {
        Limits.checkNesting(depth);
        return switch (parser.currentToken()) {
            case START_OBJECT -> {
                Dict map = new Dict();
                while (parser.nextToken() != JsonToken.END_OBJECT) {
                    String key = parser.currentName();
                    parser.nextToken();
                    map.put(key, value(parser, depth + 1));
                }
                yield map;
            }
            case START_ARRAY -> {
                List<@Nullable Object> list = new ArrayList<>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    Limits.checkElements(list.size());
                    list.add(value(parser, depth + 1));
                }
                yield list;
            }
            case VALUE_STRING -> parser.getString();
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> parser.getDoubleValue();
            case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
            default -> null;
        };
    }
}
