package dev.caravan.filter;

import dev.caravan.text.Regex;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Parses a filter by recursive descent. {@code not} binds tightest, then {@code and}, then {@code or}. */
final class FilterParser {
    private static final int MAX_DEPTH = 64;

    private final FilterScanner in;
    private int depth;

    FilterParser(String expression) {
        this.in = new FilterScanner(expression);
    }

    Condition parse() {
        Condition condition = or();
        if (!in.atEnd()) throw in.expected("\"and\" or \"or\"");
        return condition;
    }

    private Condition or() {
        return new Condition.Or(separated("or", () -> new Condition.And(separated("and", this::term))));
    }

    private <T> List<T> separated(String separator, Supplier<T> item) {
        List<T> items = new ArrayList<>();
        do {
            items.add(item.get());
        } while (in.accept(separator));
        return items;
    }

    private Condition term() {
        if (++depth > MAX_DEPTH) throw in.error(in.position(), "this is nested deeper than " + MAX_DEPTH + " levels");
        Condition term;
        if (in.accept("not")) term = new Condition.Not(term());
        else if (in.accept("(")) term = closedBy(")");
        else if (in.accept("any")) term = quantified(false);
        else if (in.accept("all")) term = quantified(true);
        else term = comparison();
        depth--;
        return term;
    }

    private Condition closedBy(String closer) {
        Condition inner = or();
        in.expect(closer);
        return inner;
    }

    private Condition quantified(boolean all) {
        List<String> selector = selector();
        in.expect("as");
        List<String> names = separated(",", () -> in.word("a name"));
        if (names.size() > 2) throw in.error(in.position(), "give one name, or two");
        in.expect("{");
        return new Condition.Quantified(all, selector, names, closedBy("}"));
    }

    private Condition comparison() {
        int start = in.position();
        String literal = literal("a field");
        boolean negated = in.accept("not");
        if (in.accept("in")) return negatedIf(negated, new Condition.Contains(selector(), literal));

        in.rewind(start);
        List<String> selector = selector();
        if (in.accept("==")) return new Condition.Equals(selector, literal("a value"));
        if (in.accept("!=")) return new Condition.Not(new Condition.Equals(selector, literal("a value")));
        if (in.accept("is")) return negatedIf(in.accept("not"), state(selector));
        return negatedIf(in.accept("not"), search(selector));
    }

    private Condition state(List<String> selector) {
        if (in.accept("empty")) return new Condition.IsEmpty(selector);
        if (in.accept("nil")) return new Condition.IsNil(selector);
        throw in.expected("\"empty\" or \"nil\"");
    }

    private Condition search(List<String> selector) {
        if (in.accept("contains")) return new Condition.Contains(selector, literal("a value"));
        if (in.accept("matches")) return new Condition.Matches(selector, pattern());
        throw in.expected("==, !=, in, contains, matches or is");
    }

    /** A bare word is text, even where it looks like a field. */
    private String literal(String wanted) {
        if (in.atString()) return in.string();
        return in.atNumber() ? in.number() : String.join(".", path(wanted));
    }

    private List<String> selector() {
        if (!in.atString()) return path("a field");
        int start = in.position();
        String pointer = in.string();
        if (!pointer.startsWith("/")) throw in.error(start, "a field is required on this side, without quotes");
        return Stream.of(pointer.substring(1).split("/", -1))
                .map(part -> part.replace("~1", "/").replace("~0", "~"))
                .toList();
    }

    private List<String> path(String wanted) {
        List<String> parts = new ArrayList<>(List.of(in.word(wanted)));
        while (true) {
            if (in.accept(".")) {
                parts.add(in.word("a name after the dot"));
            } else if (in.accept("[")) {
                parts.add(in.atString() ? in.string() : in.word("a key in quotes"));
                in.expect("]");
            } else {
                return parts;
            }
        }
    }

    private Regex pattern() {
        int start = in.position();
        String regex = literal("a pattern");
        try {
            return Regex.compile(regex);
        } catch (Regex.Refusal e) {
            throw in.error(start, "this pattern " + e.getMessage());
        }
    }

    private static Condition negatedIf(boolean negated, Condition condition) {
        return negated ? new Condition.Not(condition) : condition;
    }
}
