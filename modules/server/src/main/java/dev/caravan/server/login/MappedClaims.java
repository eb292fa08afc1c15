package dev.caravan.server.login;

import dev.caravan.filter.Filter;
import dev.caravan.filter.FilterException;
import dev.caravan.model.acl.AuthMethodConfig;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The claims that an auth method maps, as binding rules and the token's name see them. */
record MappedClaims(Map<String, String> values, Map<String, List<String>> lists) {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{\\s*([^}]*?)\\s*}");

    /** A claim that is missing is empty. */
    static MappedClaims of(Map<String, Object> claims, AuthMethodConfig config) throws LoginFailure {
        Map<String, String> values = new TreeMap<>();
        for (var mapping : config.claimMappings().entrySet())
            values.put(mapping.getValue(), text(mapping.getKey(), find(claims, mapping.getKey())));
        Map<String, List<String>> lists = new TreeMap<>();
        for (var mapping : config.listClaimMappings().entrySet()) {
            Object found = find(claims, mapping.getKey());
            List<String> items = new ArrayList<>();
            for (Object item : found instanceof List<?> many
                    ? many
                    : Stream.ofNullable(found).toList()) {
                if (item != null) items.add(text(mapping.getKey(), item));
            }
            lists.put(mapping.getValue(), items);
        }
        return new MappedClaims(values, lists);
    }

    /** @param name a claim's, or a JSON pointer */
    private static @Nullable Object find(Map<String, Object> claims, String name) {
        if (!name.startsWith("/")) return claims.get(name);
        Object found = claims;
        for (String step : name.substring(1).split("/", -1)) {
            found = switch (found) {
                case Map<?, ?> object -> object.get(step.replace("~1", "/").replace("~0", "~"));
                case List<?> array
                when step.matches("[0-9]{1,9}") && Integer.parseInt(step) < array.size() ->
                    array.get(Integer.parseInt(step));
                case null, default -> null;
            };
        }
        return found;
    }

    private static String text(String claim, @Nullable Object value) throws LoginFailure {
        return switch (value) {
            case null -> "";
            case String text -> text;
            case Boolean flag -> flag.toString();
            case Number number ->
                new BigDecimal(number.toString()).stripTrailingZeros().toPlainString();
            default -> throw new LoginFailure("the claim \"" + claim + "\" is not a string, a number or a boolean");
        };
    }

    MappedClaims inLowerCase() {
        Map<String, String> lowered = new TreeMap<>(values);
        lowered.replaceAll((_, value) -> value.toLowerCase(Locale.ROOT));
        return new MappedClaims(lowered, lists);
    }

    /** A selector that cannot be worked out for these claims selects nothing. */
    boolean pass(String selector) {
        try {
            return selector.isBlank()
                    || Filter.compile(selector).matches(Map.of("value", values, "list", lists), value -> value);
        } catch (FilterException _) {
            return false;
        }
    }

    /** Fills in each <code>${value.NAME}</code>, and the further variables. What is filled in is not read again. */
    String fill(String format, Map<String, String> further) throws LoginFailure {
        StringBuilder filled = new StringBuilder();
        Matcher placeholder = PLACEHOLDER.matcher(format);
        while (placeholder.find()) {
            String name = placeholder.group(1);
            String value =
                    name.startsWith("value.") ? values.get(name.substring("value.".length())) : further.get(name);
            if (value == null) throw new LoginFailure("the auth method maps no claim to \"" + name + "\"");
            placeholder.appendReplacement(filled, Matcher.quoteReplacement(value));
        }
        return placeholder.appendTail(filled).toString();
    }
}
