package dev.caravan.hcl.value;

import dev.caravan.hcl.source.Limits;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.SortedMap;

/**
 * An immutable HCL value. The {@code asX} methods convert as HCL does ("5" is a number too), and throw
 * {@link ValueException} where it does not.
 */
public sealed interface Value permits Value.Null, Value.Bool, Value.Num, Value.Str, Sequence, Mapping {
    Value NULL = new Null();

    final class Null implements Value {
        private Null() {}

        @Override
        public String toString() {
            return "null";
        }
    }

    record Bool(boolean value) implements Value {
        @Override
        public String toString() {
            return String.valueOf(value);
        }
    }

    /** Has no trailing zeros, so that equal numbers are equal records. */
    record Num(BigDecimal value) implements Value {
        public Num {
            value = Numbers.normalize(value);
        }

        @Override
        public String toString() {
            return value.toPlainString();
        }
    }

    /** Is in Unicode's composed form, so that text is equal however an editor spelled its accents. */
    record Str(String value) implements Value {
        public Str {
            LimitException.checkSize(value.length());
            value = Texts.normalize(value);
        }

        @Override
        public String toString() {
            return Json.encode(this);
        }
    }

    static Value of(String text) {
        return new Str(text);
    }

    static Value of(boolean truth) {
        return new Bool(truth);
    }

    static Value of(long number) {
        return new Num(BigDecimal.valueOf(number));
    }

    static Value of(BigDecimal number) {
        return new Num(number);
    }

    default boolean isNull() {
        return this instanceof Null;
    }

    /** Roughly the bytes that this value would take if it shared nothing. */
    default long weight() {
        return Limits.ELEMENT_BYTES + (this instanceof Str(String text) ? text.length() : 0L);
    }

    /** How many collections deep this value is. */
    default int depth() {
        return 0;
    }

    /** The kind of value, for messages: "a string", "an object". */
    default String describe() {
        return switch (this) {
            case Null _ -> "null";
            case Bool _ -> "a bool";
            case Num _ -> "a number";
            case Str _ -> "a string";
            case Sequence sequence -> sequence.kind() == Sequence.Kind.SET ? "a set" : "a list";
            case Mapping mapping -> mapping.kind() == Mapping.Kind.MAP ? "a map" : "an object";
        };
    }

    default String asString() {
        return switch (this) {
            case Str(String text) -> text;
            case Num _, Bool _ -> toString();
            default -> throw mismatch("a string");
        };
    }

    default BigDecimal asNumber() {
        return switch (this) {
            case Num(BigDecimal number) -> number;
            case Str(String text) -> Numbers.parse(text).orElseThrow(() -> mismatch("a number"));
            default -> throw mismatch("a number");
        };
    }

    default BigInteger asInteger() {
        BigDecimal number = asNumber();
        if (number.scale() > 0) throw new ValueException("a whole number is required, not " + number.toPlainString());
        return number.toBigInteger();
    }

    default long asLong() {
        BigInteger number = asInteger();
        if (number.bitLength() >= Long.SIZE) throw new ValueException("the number " + number + " is out of range");
        return number.longValue();
    }

    default int asInt() {
        long number = asLong();
        if (number != (int) number) throw new ValueException("the number " + number + " is out of range");
        return (int) number;
    }

    default boolean asBool() {
        return switch (this) {
            case Bool(boolean truth) -> truth;
            case Str(String text) when text.equals("true") || text.equals("1") -> true;
            case Str(String text) when text.equals("false") || text.equals("0") -> false;
            default -> throw mismatch("a bool");
        };
    }

    /** The elements of a tuple, list or set. */
    default List<Value> asList() {
        if (this instanceof Sequence sequence) return sequence.elements();
        throw mismatch("a list");
    }

    /** The entries of an object or map, in the order of their keys. */
    default SortedMap<String, Value> asMap() {
        if (this instanceof Mapping mapping) return mapping.entries();
        throw mismatch("a map or object");
    }

    private ValueException mismatch(String wanted) {
        boolean brief = this instanceof Str(String text) && text.length() <= 40;
        return new ValueException(wanted + " is required, not " + (brief ? "the string " + this : describe()));
    }
}
