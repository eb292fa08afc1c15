package dev.caravan.template.sprig;

import static dev.caravan.template.value.TemplateFunction.atLeast;
import static dev.caravan.template.value.TemplateFunction.between;
import static dev.caravan.template.value.TemplateFunction.of;
import static java.util.stream.Collectors.joining;

import dev.caravan.template.function.Helpers;
import dev.caravan.template.value.Arguments;
import dev.caravan.template.value.Floats;
import dev.caravan.template.value.Limits;
import dev.caravan.template.value.Printer;
import dev.caravan.template.value.TemplateException;
import dev.caravan.template.value.TemplateFunction;
import dev.caravan.template.value.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BinaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Sprig's arithmetic. It converts whatever it is given, and what is not a number counts as 0. */
final class SprigNumbers {
    private static final int QUOTIENT_PLACES = 16;

    private SprigNumbers() {}

    static @Nullable TemplateFunction find(String name) {
        return switch (name) {
            case "int", "int64" -> of(1, a -> toLong(a.get(0)));
            case "float64" -> of(1, a -> toDouble(a.get(0)));
            case "atoi" -> of(1, a -> inBase(a.string(0), 10));
            case "toDecimal" -> of(1, a -> inBase(Printer.text(a.get(0)), 8));
            case "add" -> a -> longs(a).sum();
            case "add1" -> of(1, a -> toLong(a.get(0)) + 1);
            case "sub" -> of(2, whole((a, b) -> a - b));
            case "mul" -> whole((a, b) -> a * b);
            case "div" -> of(2, whole((a, b) -> a / Helpers.divisor(b)));
            case "mod" -> of(2, whole((a, b) -> a % Helpers.divisor(b)));
            case "max", "biggest" -> whole(Math::max);
            case "min" -> whole(Math::min);
            case "addf" -> decimal(BigDecimal::add);
            case "add1f" -> of(1, a -> toDecimal(a.get(0)).add(BigDecimal.ONE));
            case "subf" -> decimal(BigDecimal::subtract);
            case "mulf" -> decimal(BigDecimal::multiply);
            case "divf" -> decimal(SprigNumbers::divide);
            case "maxf" -> decimal(BigDecimal::max);
            case "minf" -> decimal(BigDecimal::min);
            case "floor" -> of(1, a -> Math.floor(toDouble(a.get(0))));
            case "ceil" -> of(1, a -> Math.ceil(toDouble(a.get(0))));
            case "round" ->
                between(2, 3, a -> round(toDouble(a.get(0)), a.count(1), a.size() == 3 ? toDouble(a.get(2)) : 0.5));
            case "randInt" -> of(2, a -> random(a.integer(0), a.integer(1)));
            case "until" -> of(1, a -> steps(0, a.count(0), Integer.signum(a.count(0))));
            case "untilStep" -> of(3, a -> steps(a.count(0), a.count(1), a.count(2)));
            case "seq" -> between(1, 3, SprigNumbers::sequence);
            default -> null;
        };
    }

    static long toLong(@Nullable Object value) {
        return switch (Values.plain(value)) {
            case Number number -> number.longValue();
            case Boolean truth -> truth ? 1 : 0;
            case String text ->
                Floats.parseInteger(text.replaceFirst("\\.0+$", "")).orElse(0L);
            case null, default -> 0;
        };
    }

    private static double toDouble(@Nullable Object value) {
        return switch (Values.plain(value)) {
            case Number number -> number.doubleValue();
            case String text -> Floats.parse(text).orElse(0.0);
            case null, default -> (double) toLong(value);
        };
    }

    private static BigDecimal toDecimal(@Nullable Object value) {
        double number = toDouble(value);
        if (!Double.isFinite(number)) throw new TemplateException("the number is not finite");
        return BigDecimal.valueOf(number);
    }

    private static long inBase(String text, int radix) {
        try {
            return Long.parseLong(text, radix);
        } catch (NumberFormatException e) {
            return 0;
        }
    }

    private static LongStream longs(Arguments arguments) {
        return arguments.all().stream().mapToLong(SprigNumbers::toLong);
    }

    private static TemplateFunction whole(LongBinaryOperator operator) {
        return atLeast(1, a -> longs(a).reduce(operator).orElseThrow());
    }

    /** In decimal, so that 0.1 and 0.2 make 0.3. */
    private static TemplateFunction decimal(BinaryOperator<BigDecimal> operator) {
        return atLeast(
                1,
                a -> a.all().stream()
                        .map(SprigNumbers::toDecimal)
                        .reduce(operator)
                        .orElseThrow());
    }

    private static BigDecimal divide(BigDecimal a, BigDecimal b) {
        if (b.signum() == 0) throw new TemplateException("division by zero");
        return a.divide(b, QUOTIENT_PLACES, RoundingMode.HALF_UP);
    }

    private static double round(double number, int places, double threshold) {
        double scale = Math.pow(10, places);
        double scaled = number * scale;
        return (scaled % 1 >= threshold ? Math.ceil(scaled) : Math.floor(scaled)) / scale;
    }

    private static long random(long from, long to) {
        if (from >= to) throw new TemplateException("the minimum must be below the maximum");
        return ThreadLocalRandom.current().nextLong(from, to);
    }

    private static List<Long> steps(long from, long to, long step) {
        long count = step == 0 ? 0 : Math.max(0, Math.ceilDiv(to - from, step));
        Limits.checkElements(count);
        return LongStream.range(0, count).map(i -> from + i * step).boxed().toList();
    }

    /** As the shell's {@code seq}: the last, or the first and last, or the first, step and last. */
    private static String sequence(Arguments a) {
        long first = a.size() == 1 ? 1 : a.count(0);
        long last = a.count(a.size() - 1);
        int direction = last < first ? -1 : 1;
        return steps(first, last + direction, a.size() == 3 ? a.count(1) : direction).stream()
                .map(String::valueOf)
                .collect(joining(" "));
    }
}
