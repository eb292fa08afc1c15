package dev.caravan.hcl.config;

import dev.caravan.hcl.config.ConfigValue.Entry;
import dev.caravan.hcl.config.ConfigValue.Section;
import dev.caravan.hcl.source.HclException;
import dev.caravan.hcl.source.Limits;
import dev.caravan.hcl.source.Range;
import dev.caravan.hcl.source.Source;
import dev.caravan.hcl.syntax.Expression;
import dev.caravan.hcl.syntax.JsonSyntax;
import dev.caravan.hcl.value.Texts;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueException;
import java.util.ArrayList;
import java.util.List;

/** Parses HCL1, or its JSON form, stopping at the first mistake with an {@link HclException}. */
public final class ConfigParser {
    private final ConfigScanner in;

    private ConfigParser(Source source) {
        this.in = new ConfigScanner(source);
    }

    public static Section parse(Source source) {
        if (JsonSyntax.looksLikeJson(source)) return (Section) fromJson(JsonSyntax.parse(source));
        ConfigParser parser = new ConfigParser(source);
        List<Entry> entries = parser.entries(0);
        if (!parser.in.atEnd()) throw parser.in.unexpected("a setting");
        return new Section(entries, source.range(0, source.text().length()));
    }

    private List<Entry> entries(int depth) {
        List<Entry> entries = new ArrayList<>();
        while (!in.atEnd() && !in.at("}")) {
            entries.add(entry(depth, false));
            in.accept(",");
        }
        return entries;
    }

    private Entry entry(int depth, boolean label) {
        requireDepth(depth);
        int start = in.position();
        String key = in.at("\"") ? in.string() : in.word(label ? "\"=\" or \"{\"" : "a setting");
        Range keyRange = in.since(start);
        if (in.at("{") || (!label && in.accept("=")))
            return new Entry(Texts.normalize(key), keyRange, value(depth + 1));
        if (!in.onSameLineAs(keyRange)) {
            throw new HclException(keyRange, "Expected \"=\" or \"{\" after \"" + key + "\".");
        }
        Entry labelled = entry(depth + 1, true);
        Range range = labelled.keyRange().through(labelled.value().range());
        return new Entry(Texts.normalize(key), keyRange, new Section(List.of(labelled), range));
    }

    private ConfigValue value(int depth) {
        requireDepth(depth);
        int start = in.position();
        if (in.accept("{")) {
            Range brace = in.since(start);
            List<Entry> entries = entries(depth);
            if (!in.accept("}")) throw new HclException(brace, "This block has no closing brace.");
            return new Section(entries, in.since(start));
        }
        if (in.accept("[")) {
            List<ConfigValue> items = new ArrayList<>();
            while (!in.at("]")) {
                items.add(value(depth + 1));
                if (!in.accept(",")) break;
            }
            if (!in.accept("]")) throw in.unexpected("a comma or \"]\"");
            return new ConfigValue.Items(items, in.since(start));
        }
        return new ConfigValue.Scalar(scalar(start), in.since(start));
    }

    private Value scalar(int start) {
        if (in.at("\"")) return Value.of(in.string());
        if (in.at("<<")) return Value.of(in.heredoc());
        String word = in.word("a value");
        if (word.equals("true") || word.equals("false")) return Value.of(word.equals("true"));
        try {
            boolean hexOrOctal = word.matches("-?0([xX]\\p{XDigit}{1,15}|[0-7]{1,20})");
            return hexOrOctal
                    ? Value.of(Long.decode(word))
                    : Value.of(Value.of(word).asNumber());
        } catch (ValueException e) {
            throw new HclException(in.since(start), word + " is not a value. If it is text, put it in double quotes.");
        }
    }

    private void requireDepth(int depth) {
        if (depth < Limits.NESTING) return;
        throw new HclException(in.here(), "This is nested deeper than the limit of " + Limits.NESTING + " levels.");
    }

    /** A null in JSON is the same as leaving the value out. */
    private static ConfigValue fromJson(Expression json) {
        return switch (json) {
            case Expression.ObjectOf(List<Expression.Item> items, Range range) ->
                new Section(
                        items.stream()
                                .filter(item -> isGiven(item.value()))
                                .map(ConfigParser::fromJson)
                                .toList(),
                        range);
            case Expression.TupleOf(List<Expression> elements, Range range) ->
                new ConfigValue.Items(
                        elements.stream()
                                .filter(ConfigParser::isGiven)
                                .map(ConfigParser::fromJson)
                                .toList(),
                        range);
            default -> new ConfigValue.Scalar(((Expression.Literal) json).value(), json.range());
        };
    }

    private static Entry fromJson(Expression.Item item) {
        var key = (Expression.Literal) item.key();
        return new Entry(key.value().asString(), key.range(), fromJson(item.value()));
    }

    private static boolean isGiven(Expression json) {
        return !(json instanceof Expression.Literal literal && literal.value().isNull());
    }
}
