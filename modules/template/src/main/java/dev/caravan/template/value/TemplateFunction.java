package dev.caravan.template.value;

import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A function or method that a template can call. A value that is piped in comes last. */
@FunctionalInterface
public interface TemplateFunction {
    /** Throws {@link TemplateException} to fail the template. Any other exception reaches whoever is rendering. */
    @Nullable
    Object call(Arguments arguments);

    static TemplateFunction of(int count, TemplateFunction body) {
        return between(count, count, body);
    }

    static TemplateFunction atLeast(int min, TemplateFunction body) {
        return between(min, Integer.MAX_VALUE, body);
    }

    static TemplateFunction between(int min, int max, TemplateFunction body) {
        return arguments -> {
            if (arguments.size() >= min && arguments.size() <= max) return body.call(arguments);
            String wanted = arguments.size() < min ? "at least " + min : "at most " + max;
            throw new TemplateException(
                    "wrong number of arguments: want " + (min == max ? min : wanted) + ", got " + arguments.size());
        };
    }

    static TemplateFunction ofText(UnaryOperator<String> body) {
        return of(1, arguments -> body.apply(arguments.string(0)));
    }

    static TemplateFunction ofTexts(BiFunction<String, String, Object> body) {
        return of(2, arguments -> body.apply(arguments.string(0), arguments.string(1)));
    }
}
