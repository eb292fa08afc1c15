package dev.caravan.hcl.syntax;

import dev.caravan.hcl.source.Diagnostics;
import dev.caravan.hcl.source.Range;
import dev.caravan.hcl.source.Source;
import dev.caravan.hcl.syntax.BodySchema.Nested;
import dev.caravan.hcl.syntax.Expression.Item;
import dev.caravan.hcl.syntax.Expression.Literal;
import dev.caravan.hcl.syntax.Expression.ObjectOf;
import dev.caravan.hcl.syntax.Expression.TupleOf;
import dev.caravan.hcl.value.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Reads HCL's JSON syntax into the body that the native syntax would give. Each label is a level of objects, an array
 * repeats a block, and strings are templates.
 */
public final class JsonBody {
    private final Diagnostics diagnostics = new Diagnostics();

    private JsonBody() {}

    public static Body read(ObjectOf root, BodySchema schema) {
        JsonBody reader = new JsonBody();
        Body body = reader.body(root, schema);
        reader.diagnostics.throwIfAny();
        return body;
    }

    private Body body(ObjectOf object, BodySchema schema) {
        Map<String, Attribute> attributes = new LinkedHashMap<>();
        List<Block> blocks = new ArrayList<>();
        for (Item member : object.items()) {
            String name = JsonSyntax.nameOf(member);
            if (name.equals(JsonSyntax.COMMENT)) continue;
            Optional<Nested> nested = schema.block(name);
            if (name.equals("dynamic")) {
                blocks.addAll(blocks(
                        member,
                        1,
                        labels -> new Dynamic(schema, labels.getFirst().text())));
            } else if (nested.isPresent() && !isString(member.value())) {
                blocks.addAll(
                        blocks(member, nested.get().labels(), _ -> nested.get().body()));
            } else {
                Attribute attribute = new Attribute(name, member.key().range(), argument(member, schema));
                Attribute earlier = attributes.putIfAbsent(name, attribute);
                if (earlier != null) diagnostics.add(Parser.redefined(attribute, earlier));
            }
        }
        return new Body(List.copyOf(attributes.values()), List.copyOf(blocks), object.range());
    }

    private List<Block> blocks(Item member, int labels, Function<List<Block.Label>, BodySchema> schema) {
        return labelled(member.value(), List.of(), labels)
                .map(found -> new Block(
                        JsonSyntax.nameOf(member),
                        member.key().range(),
                        found.labels(),
                        body(found.content(), schema.apply(found.labels()))))
                .toList();
    }

    private record Labelled(List<Block.Label> labels, ObjectOf content) {}

    private Stream<Labelled> labelled(Expression value, List<Block.Label> outer, int wanted) {
        if (outer.size() == wanted) return objects(value).map(content -> new Labelled(outer, content));
        return objects(value).flatMap(object -> object.items().stream()).flatMap(member -> {
            var label = new Block.Label(JsonSyntax.nameOf(member), member.key().range());
            return labelled(
                    member.value(),
                    Stream.concat(outer.stream(), Stream.of(label)).toList(),
                    wanted);
        });
    }

    private Stream<ObjectOf> objects(Expression value) {
        return switch (value) {
            case ObjectOf object -> Stream.of(object);
            case TupleOf array -> array.elements().stream().flatMap(this::objects);
            case Literal literal when literal.value().isNull() -> Stream.empty();
            default -> {
                diagnostics.error(value.range(), "A block is expected here: write an object, or an array of them.");
                yield Stream.empty();
            }
        };
    }

    private Expression argument(Item member, BodySchema schema) {
        Expression value = member.value();
        if (isString(value) && schema.isCode(JsonSyntax.nameOf(member))) {
            return parse((Literal) value, Parser::parseExpression);
        }
        // The parentheses keep the place in the file, and tell an object from the native "name = {" that opens a block.
        return new Expression.Parenthesized(withTemplates(value), value.range());
    }

    private Expression withTemplates(Expression value) {
        return switch (value) {
            case TupleOf(List<Expression> elements, Range range) ->
                new TupleOf(elements.stream().map(this::withTemplates).toList(), range);
            case ObjectOf(List<Item> items, Range range) ->
                new ObjectOf(
                        items.stream()
                                .map(item -> new Item(withTemplates(item.key()), withTemplates(item.value())))
                                .toList(),
                        range);
            case Literal string
            when isString(string) && string.value().asString().contains("{") -> parse(string, Parser::parseTemplate);
            default -> value;
        };
    }

    /** JSON's escapes shift the columns, so a string is a source of its own, named for its place. */
    private Expression parse(Literal string, Function<Source, Expression> parser) {
        Source text =
                Source.of(string.range() + ", in the string", string.value().asString());
        return diagnostics.attempt(() -> parser.apply(text)).orElse(string);
    }

    private static boolean isString(Expression value) {
        return value instanceof Literal literal && literal.value() instanceof Value.Str;
    }

    /** The body of a {@code dynamic} block, whose content is that of the type that it makes. */
    private record Dynamic(BodySchema parent, String type) implements BodySchema {
        @Override
        public Optional<Nested> block(String name) {
            BodySchema content = parent.block(type).map(Nested::body).orElse(ONLY_ATTRIBUTES);
            return name.equals("content") ? Optional.of(new Nested(0, content)) : Optional.empty();
        }

        @Override
        public boolean isCode(String attribute) {
            return attribute.equals("iterator");
        }
    }
}
