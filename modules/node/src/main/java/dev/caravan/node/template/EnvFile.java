package dev.caravan.node.template;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads the {@code KEY=value} lines of a template with {@code env = true}. Errors never quote a value. */
final class EnvFile {
    private static final Pattern KEY = Pattern.compile("[A-Za-z_][A-Za-z0-9_./-]*");
    private static final Map<Character, Character> ESCAPES =
            Map.of('"', '"', '\\', '\\', '/', '/', 'b', '\b', 'f', '\f', 'n', '\n', 'r', '\r', 't', '\t');

    private final String line;
    private int position;

    private EnvFile(String line, int position) {
        this.line = line;
        this.position = position;
    }

    static Map<String, String> parse(String text) throws TemplateFailure {
        var variables = new LinkedHashMap<String, String>();
        List<String> lines =
                text.replace("\uFEFF", "").lines().map(String::strip).toList();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            if (line.isEmpty() || line.startsWith("#")) continue;
            try {
                int equals = line.indexOf('=');
                if (equals < 0) throw new IllegalArgumentException("missing =");
                String key = line.substring(0, equals)
                        .replaceFirst("^export\\s+", "")
                        .strip();
                if (!KEY.matcher(key).matches())
                    throw new IllegalArgumentException("what is before = is not a variable's name");
                variables.put(key, new EnvFile(line, equals + 1).value());
            } catch (IllegalArgumentException e) {
                throw new TemplateFailure("error on line " + (i + 1) + ": " + e.getMessage(), e);
            }
        }
        return variables;
    }

    /** Bare, single-quoted and double-quoted parts may follow each other. Only bare space at the ends is dropped. */
    private String value() {
        var value = new StringBuilder();
        int kept = 0;
        while (position < line.length() && line.charAt(position) != '#') {
            char c = line.charAt(position++);
            boolean space = Character.isWhitespace(c);
            if (c == '"' || c == '\'') quoted(c, value);
            else if (!space || !value.isEmpty()) value.append(c);
            if (!space) kept = value.length();
        }
        return value.substring(0, kept);
    }

    private void quoted(char quote, StringBuilder value) {
        for (char c = next(quote); c != quote; c = next(quote)) {
            value.append(c == '\\' && quote == '"' ? escape() : c);
        }
    }

    /** Double quotes take JSON's escapes, so that {@code toJSON} makes any value safe. */
    private char escape() {
        char c = next('"');
        if (c == 'u'
                && position + 4 <= line.length()
                && line.substring(position, position + 4).matches("\\p{XDigit}+")) {
            position += 4;
            return (char) Integer.parseInt(line, position - 4, position, 16);
        }
        Character meant = ESCAPES.get(c);
        if (meant == null) throw new IllegalArgumentException("invalid escape sequence");
        return meant;
    }

    private char next(char quote) {
        if (position == line.length()) throw new IllegalArgumentException("unmatched " + quote);
        return line.charAt(position++);
    }
}
