package dev.caravan.hcl.function;

import dev.caravan.hcl.source.Limits;
import dev.caravan.hcl.value.LimitException;
import dev.caravan.hcl.value.Sequence;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The numeric functions. */
final class NumberFunctions {
    private static final String DIGITS = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

    private NumberFunctions() {}

    static @Nullable Builtin find(String name) {
        return switch (name) {
            case "abs" -> Builtin.of(n -> Value.of(n.asNumber().abs()));
            case "ceil" -> Builtin.of(n -> Value.of(n.asNumber().setScale(0, RoundingMode.CEILING)));
            case "floor" -> Builtin.of(n -> Value.of(n.asNumber().setScale(0, RoundingMode.FLOOR)));
            case "signum" -> Builtin.of(n -> Value.of(n.asNumber().signum()));
            case "log" -> floating((number, base) -> StrictMath.log(number) / StrictMath.log(base));
            case "pow" -> floating(StrictMath::pow);
            case "max" -> extreme(BigDecimal::max);
            case "min" -> extreme(BigDecimal::min);
            case "parseint" -> Builtin.of((text, base) -> parseInt(text.asString(), base.asInt()));
            case "range" -> Builtin.between(1, 3, NumberFunctions::range);
            default -> null;
        };
    }

    private static Builtin floating(DoubleBinaryOperator operation) {
        return Builtin.of((a, b) -> {
            double result = operation.applyAsDouble(
                    a.asNumber().doubleValue(), b.asNumber().doubleValue());
            if (!Double.isFinite(result)) throw new ValueException("the result is not a finite number");
            return Value.of(BigDecimal.valueOf(result));
        });
    }

    private static Builtin extreme(BinaryOperator<BigDecimal> pick) {
        return Builtin.atLeast(
                1,
                all -> Value.of(all.stream().map(Value::asNumber).reduce(pick).orElseThrow()));
    }

    private static Value parseInt(String text, int base) {
        if (base < 2 || base > DIGITS.length()) throw new ValueException("the base must be from 2 to 62");
        String digits = text.startsWith("-") || text.startsWith("+") ? text.substring(1) : text;
        if (base <= Character.MAX_RADIX) digits = digits.toLowerCase(Locale.ROOT);
        int[] values = digits.chars()
                .limit(Limits.NUMBER_DIGITS + 1)
                .map(DIGITS::indexOf)
                .toArray();
        if (values.length == 0
                || values.length > Limits.NUMBER_DIGITS
                || IntStream.of(values).anyMatch(d -> d < 0 || d >= base)) {
            throw new ValueException("\"" + text + "\" is not a whole number in base " + base);
        }
        BigInteger number = BigInteger.ZERO;
        for (int digit : values)
            number = number.multiply(BigInteger.valueOf(base)).add(BigInteger.valueOf(digit));
        return Value.of(new BigDecimal(text.startsWith("-") ? number.negate() : number));
    }

    private static Value range(List<Value> arguments) {
        BigDecimal start =
                arguments.size() == 1 ? BigDecimal.ZERO : arguments.getFirst().asNumber();
        BigDecimal end = arguments.get(arguments.size() == 1 ? 0 : 1).asNumber();
        int direction = end.compareTo(start);
        BigDecimal step =
                arguments.size() == 3 ? arguments.getLast().asNumber() : BigDecimal.valueOf(direction < 0 ? -1 : 1);
        if (step.signum() == 0 || step.signum() == -direction) {
            throw new ValueException("the step must lead from the start towards the end");
        }
        List<Value> numbers = new ArrayList<>();
        for (BigDecimal n = start; end.compareTo(n) == step.signum(); n = n.add(step)) {
            if (numbers.size() == Limits.RANGE_LENGTH) {
                throw new LimitException("the range is longer than the limit of " + Limits.RANGE_LENGTH + " numbers");
            }
            numbers.add(Value.of(n));
        }
        return Sequence.list(numbers);
    }
}
