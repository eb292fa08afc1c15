package dev.caravan.api.ui;

import dev.caravan.api.http.Request;
import dev.caravan.model.Id;
import dev.caravan.model.codec.WireNames;

/** What a list's search box and menus ask for. Whatever they leave empty, every row matches. */
record Wanted(String text, String status) {
    static Wanted in(Request request) {
        return new Wanted(request.param("q").strip(), request.param("status"));
    }

    boolean isSearching() {
        return !text.isEmpty();
    }

    /** In any of the names, and in any case. */
    boolean isFoundIn(String... names) {
        for (String name : names) {
            for (int at = 0; at <= name.length() - text.length(); at++) {
                if (name.regionMatches(true, at, text, 0, text.length())) return true;
            }
        }
        return false;
    }

    boolean isStartOf(Id id) {
        return text.chars().allMatch(letter -> letter == '-' || Character.digit(letter, 16) >= 0)
                && id.toString().startsWith(text);
    }

    boolean allows(Enum<?> found) {
        return status.isEmpty() || status.equals(WireNames.of(found));
    }
}
