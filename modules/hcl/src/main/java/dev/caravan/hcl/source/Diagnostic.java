package dev.caravan.hcl.source;

/** One mistake and its place. The message is one or more whole sentences. */
public record Diagnostic(Range range, String message) {
    private static final int CONTEXT_CHARS = 80;

    /** The place and the message, then the source line with the culprit underlined. */
    public String render() {
        String text = range.source().text();
        int lineStart = range.source().startOfLine(range.line());
        int from = Math.max(lineStart, range.start() - CONTEXT_CHARS);
        int limit = Math.min(text.length(), range.start() + 2 * CONTEXT_CHARS);
        int to = range.start();
        while (to < limit && text.charAt(to) != '\n' && text.charAt(to) != '\r') to++;
        String line = printable(text.substring(from, to));
        if (line.isBlank()) return toString();

        String number = String.valueOf(range.line());
        String underline = " ".repeat(text.codePointCount(from, range.start()))
                + "^".repeat(Math.max(1, text.codePointCount(range.start(), Math.min(to, range.end()))));
        return this + "\n  " + number + " | " + line + "\n  " + " ".repeat(number.length()) + " | " + underline;
    }

    private static String printable(String line) {
        StringBuilder out = new StringBuilder();
        line.codePoints()
                .map(c -> Character.isISOControl(c) ? ' ' : c)
                .map(c -> Character.getType(c) == Character.SURROGATE ? '?' : c)
                .forEach(out::appendCodePoint);
        return out.toString();
    }

    @Override
    public String toString() {
        return range + ": " + message;
    }
}
