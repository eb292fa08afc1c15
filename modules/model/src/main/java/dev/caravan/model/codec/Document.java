package dev.caravan.model.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A part of another program's JSON. Versions differ in what they send, so whatever is missing reads as empty, zero or false. */
public record Document(@Nullable Object value) {
    public static Document parse(byte[] json) throws IOException {
        try {
            boolean nothing = json.length < 8 && new String(json, UTF_8).matches("\\s*(null)?\\s*");
            return new Document(nothing ? null : JsonCodec.read(Object.class, json));
        } catch (CodecException e) {
            throw new IOException("not JSON: " + e.getMessage(), e);
        }
    }

    public Document at(String... names) {
        Object found = value;
        for (String name : names) found = found instanceof Map<?, ?> map ? map.get(name) : null;
        return new Document(found);
    }

    public String text() {
        return value instanceof String text ? text : "";
    }

    public long number() {
        return value instanceof Number number ? number.longValue() : 0;
    }

    public boolean flag() {
        return value instanceof Boolean flag && flag;
    }

    public List<Document> items() {
        return value instanceof List<?> list ? list.stream().map(Document::new).toList() : List.of();
    }

    public List<String> texts() {
        return items().stream().map(Document::text).toList();
    }

    /** An object's names, sorted. */
    public List<String> names() {
        return value instanceof Map<?, ?> map
                ? map.keySet().stream().map(String::valueOf).sorted().toList()
                : List.of();
    }

    /** A copy of an object's members, less those that are null. */
    public Map<String, Object> members() {
        var members = new LinkedHashMap<String, Object>();
        if (value instanceof Map<?, ?> map) {
            map.forEach((name, member) -> {
                if (member != null) members.put(String.valueOf(name), member);
            });
        }
        return members;
    }
}
