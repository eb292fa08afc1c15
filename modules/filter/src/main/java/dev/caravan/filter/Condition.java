package dev.caravan.filter;

import dev.caravan.text.Regex;
import java.util.List;

/** A parsed filter. A selector is a path of field names, map keys and list indexes. */
sealed interface Condition {
    record And(List<Condition> terms) implements Condition {}

    record Or(List<Condition> terms) implements Condition {}

    record Not(Condition term) implements Condition {}

    record Equals(List<String> selector, String literal) implements Condition {}

    record Contains(List<String> selector, String literal) implements Condition {}

    record Matches(List<String> selector, Regex pattern) implements Condition {}

    record IsEmpty(List<String> selector) implements Condition {}

    record IsNil(List<String> selector) implements Condition {}

    /** {@code any} or {@code all}. A lone name stands for a list's element, or for a map's key. */
    record Quantified(boolean all, List<String> selector, List<String> names, Condition body) implements Condition {}
}
