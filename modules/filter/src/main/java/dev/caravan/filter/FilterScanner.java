package dev.caravan.filter;

/** Reads the words, signs and literals of a filter, skipping the space between them. */
final class FilterScanner {
    private final String text;
    private int at;

    FilterScanner(String text) {
        this.text = text;
        advance(0);
    }

    int position() {
        return at;
    }

    void rewind(int earlier) {
        at = earlier;
    }

    boolean atEnd() {
        return at == text.length();
    }

    boolean atString() {
        return text.startsWith("\"", at) || text.startsWith("`", at);
    }

    boolean atNumber() {
        return !atEnd() && (text.charAt(at) == '-' || Character.isDigit(text.charAt(at)));
    }

    /** Takes a sign, or a whole word. */
    boolean accept(String token) {
        boolean word = isWordPart(token.charAt(0));
        if (!text.startsWith(token, at) || (word && endOfWord(at) != at + token.length())) return false;
        advance(at + token.length());
        return true;
    }

    void expect(String token) {
        if (!accept(token)) throw expected("\"" + token + "\"");
    }

    String word(String wanted) {
        int end = endOfWord(at);
        if (end == at) throw expected(wanted);
        return take(end);
    }

    String number() {
        int end = endOfWord(at + 1);
        if (text.startsWith(".", end)) end = endOfWord(end + 1);
        if (!text.substring(at, end).matches("-?\\d+(\\.\\d+)?")) throw expected("a number, or text in quotes");
        return take(end);
    }

    String string() {
        char quote = text.charAt(at);
        StringBuilder out = new StringBuilder();
        int i = at + 1;
        while (i < text.length() && text.charAt(i) != quote) {
            if (quote == '"' && text.charAt(i) == '\\') i = escape(i, out);
            else out.append(text.charAt(i++));
        }
        if (i >= text.length()) throw error(at, "this string has no closing quote");
        advance(i + 1);
        return out.toString();
    }

    private int escape(int slash, StringBuilder out) {
        char selector = slash + 1 < text.length() ? text.charAt(slash + 1) : ' ';
        int named = "abfnrtv\\\"".indexOf(selector);
        if (named >= 0) {
            out.append("\007\b\f\n\r\t\013\\\"".charAt(named));
            return slash + 2;
        }
        int end = slash
                + switch (selector) {
                    case 'u' -> 6;
                    case 'U' -> 10;
                    default -> 4;
                };
        boolean hex = "xuU".indexOf(selector) >= 0;
        try {
            out.appendCodePoint(Integer.parseUnsignedInt(text, slash + (hex ? 2 : 1), end, hex ? 16 : 8));
            return end;
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw error(slash, "this is not an escape sequence; put a pattern in backticks");
        }
    }

    FilterException expected(String wanted) {
        String found = atEnd() ? "the end" : "\"" + text.substring(at, Math.max(at + 1, endOfWord(at))) + "\"";
        return error(at, "expected " + wanted + ", but found " + found);
    }

    FilterException error(int offset, String message) {
        return new FilterException("column " + (offset + 1) + ": " + message);
    }

    private String take(int end) {
        String taken = text.substring(at, end);
        advance(end);
        return taken;
    }

    private void advance(int to) {
        at = to;
        while (!atEnd() && Character.isWhitespace(text.charAt(at))) at++;
    }

    private int endOfWord(int from) {
        int end = from;
        while (end < text.length() && isWordPart(text.charAt(end))) end++;
        return end;
    }

    private static boolean isWordPart(char c) {
        return Character.isLetterOrDigit(c) || c == '_' || c == '/';
    }
}
