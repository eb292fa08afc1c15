package dev.caravan.template.sprig;

import static dev.caravan.template.value.TemplateFunction.atLeast;
import static dev.caravan.template.value.TemplateFunction.of;

import dev.caravan.template.value.Spans;
import dev.caravan.template.value.TemplateException;
import dev.caravan.template.value.TemplateFunction;
import dev.caravan.template.value.TemplateObject;
import dev.caravan.template.value.Times;
import dev.caravan.template.value.Values;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Finds Sprig's functions. As in Nomad, those that read the environment, the network or the date are left out. */
public final class Sprig {
    private Sprig() {}

    /** A name with the prefix {@code must} is the same function, but that it fails where the other gives a blank. */
    public static @Nullable TemplateFunction find(String name) {
        if (name.length() > 4 && name.startsWith("must"))
            return strict(Character.toLowerCase(name.charAt(4)) + name.substring(5));
        TemplateFunction function = strict(name);
        if (function == null) return null;
        return switch (name) {
            case "fromJson" -> forgiving(function, null);
            case "regexMatch" -> forgiving(function, false);
            case "toDate" -> forgiving(function, Instant.parse("0001-01-01T00:00:00Z"));
            default -> function;
        };
    }

    private static @Nullable TemplateFunction strict(String name) {
        TemplateFunction found = SprigText.find(name);
        if (found == null) found = SprigCollections.find(name);
        if (found == null) found = SprigNumbers.find(name);
        if (found == null) found = general(name);
        if (found == null) found = SprigEncodings.find(name);
        return found != null ? found : SprigPaths.find(name);
    }

    private static @Nullable TemplateFunction general(String name) {
        return switch (name) {
            case "default" -> atLeast(1, a -> a.size() > 1 && isSet(a.get(1)) ? a.get(1) : a.get(0));
            case "empty" -> of(1, a -> !isSet(a.get(0)));
            case "coalesce" ->
                a -> a.all().stream().filter(Sprig::isSet).findFirst().orElse(null);
            case "all" -> a -> a.all().stream().allMatch(Sprig::isSet);
            case "any" -> a -> a.all().stream().anyMatch(Sprig::isSet);
            case "ternary" -> of(3, a -> a.get(isSet(a.get(2)) ? 0 : 1));
            case "fail" ->
                of(1, a -> {
                    throw new TemplateException(a.string(0));
                });
            case "typeOf" -> of(1, a -> Values.typeName(a.get(0)));
            case "typeIs", "typeIsLike" -> of(2, a -> Values.typeName(a.get(1)).equals(a.string(0)));
            case "kindOf" -> of(1, a -> kind(a.plain(0)));
            case "kindIs" -> of(2, a -> kind(a.plain(1)).equals(a.string(0)));
            case "deepEqual" -> of(2, a -> Values.deepEquals(a.get(0), a.get(1)));
            case "semver" -> of(1, a -> Version.parse(a.string(0)).toObject());
            case "semverCompare" -> of(2, a -> VersionRange.allows(a.string(0), Version.parse(a.string(1))));
            case "toDate" -> of(2, a -> Times.wrap(Times.parse(a.string(0), a.string(1))));
            case "dateModify" -> of(2, a -> Times.wrap(Times.unwrap(a, 1).plusNanos(Spans.parse(a.string(0)))));
            case "unixEpoch" -> of(1, a -> String.valueOf(Times.unwrap(a, 0).toEpochSecond()));
            case "ago" ->
                of(
                        1,
                        a -> seconds(Instant.now().getEpochSecond()
                                - (a.get(0) instanceof Long unix
                                        ? unix
                                        : Times.unwrap(a, 0).toEpochSecond())));
            case "duration" -> of(1, a -> seconds(SprigNumbers.toLong(a.get(0))));
            case "durationRound" ->
                of(1, a -> rounded(a.get(0) instanceof String text ? Spans.parse(text) : a.integer(0)));
            default -> null;
        };
    }

    static boolean isSet(@Nullable Object value) {
        return Values.isTrue(Values.plain(value));
    }

    private static TemplateFunction forgiving(TemplateFunction function, @Nullable Object blank) {
        return atLeast(1, arguments -> {
            try {
                return function.call(arguments);
            } catch (TemplateException e) {
                return blank;
            }
        });
    }

    private static String kind(@Nullable Object value) {
        return switch (value) {
            case null -> "invalid";
            case List<?> _ -> "slice";
            case Map<?, ?> _ -> "map";
            case TemplateObject _ -> "struct";
            default -> Values.typeName(value);
        };
    }

    private static String seconds(long seconds) {
        return Spans.format(TimeUnit.SECONDS.toNanos(seconds));
    }

    /** In the largest unit of which there is more than one. */
    private static String rounded(long nanos) {
        long[] unitSeconds = {365 * 86_400, 30 * 86_400, 86_400, 3600, 60, 1};
        List<String> units = List.of("y", "mo", "d", "h", "m", "s");
        for (int i = 0; i < unitSeconds.length; i++) {
            long unit = TimeUnit.SECONDS.toNanos(unitSeconds[i]);
            if (Math.abs(nanos) > unit) return Math.abs(nanos) / unit + units.get(i);
        }
        return "0s";
    }
}
