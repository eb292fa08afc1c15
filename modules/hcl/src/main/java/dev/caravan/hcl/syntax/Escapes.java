package dev.caravan.hcl.syntax;

import dev.caravan.hcl.source.Diagnostic;
import dev.caravan.hcl.source.HclException;
import dev.caravan.hcl.source.Range;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** Decodes the literal text of strings and heredocs. */
final class Escapes {
    private Escapes() {}

    /** Line ends become LF, so that a file means the same whichever system saved it. */
    static String heredoc(Range range) {
        return sequences(valid(range)).replace("\r\n", "\n");
    }

    static String quoted(Range range) {
        String raw = valid(range);
        StringBuilder out = new StringBuilder();
        int done = 0;
        for (int slash = raw.indexOf('\\'); slash >= 0; slash = raw.indexOf('\\', done)) {
            out.append(sequences(raw.substring(done, slash)));
            char selector = slash + 1 < raw.length() ? raw.charAt(slash + 1) : ' ';
            int digits = switch (selector) {
                case 'u' -> 4;
                case 'U' -> 8;
                default -> 0;
            };
            done = Math.min(raw.length(), slash + 2 + digits);
            Range escape = range.source().range(range.start() + slash, range.start() + done);
            out.appendCodePoint(digits > 0 ? codePoint(escape, digits) : named(selector, escape));
        }
        return out.append(sequences(raw.substring(done))).toString();
    }

    private static int named(char selector, Range escape) {
        int index = "nrt\"\\".indexOf(selector);
        if (index >= 0) return "\n\r\t\"\\".charAt(index);
        throw new HclException(escape, escape.text() + " is not an escape sequence. For a backslash, write \\\\.");
    }

    private static int codePoint(Range escape, int digits) {
        String hex = escape.text().substring(2);
        if (hex.length() == digits && hex.chars().allMatch(HexFormat::isHexDigit)) {
            int c = HexFormat.fromHexDigits(hex);
            if (Character.isValidCodePoint(c) && Character.getType(c) != Character.SURROGATE) return c;
        }
        throw new HclException(escape, "This escape needs " + digits + " hexadecimal digits that name a character.");
    }

    private static String sequences(String raw) {
        return raw.replace("$${", "${").replace("%%{", "%{");
    }

    private static String valid(Range range) {
        Optional<Diagnostic> problem = range.source().undecodable(range.start(), range.end());
        if (problem.isPresent()) throw new HclException(List.of(problem.get()));
        return range.text();
    }
}
