package dev.caravan.hcl.function;

import dev.caravan.hcl.value.LimitException;
import dev.caravan.hcl.value.Mapping;
import dev.caravan.hcl.value.Sequence;
import dev.caravan.hcl.value.Value;

/**
 * Writes YAML byte for byte as Nomad's {@code yamlencode} does, since the text ends up in tasks' files and a different
 * spelling would restart them. No library's emitter quotes and folds in quite this way.
 */
final class YamlWriter {
    private static final int INDENT = 2;
    private static final int FOLD_COLUMN = 80;

    private final StringBuilder out = new StringBuilder();
    private int column;

    private YamlWriter() {}

    static String encode(Value value) {
        YamlWriter writer = new YamlWriter();
        writer.value(value, isBlock(value) ? 0 : INDENT);
        writer.startLine(0);
        boolean plain = value instanceof Value.Null || value instanceof Value.Bool || value instanceof Value.Num;
        return writer.out + (plain ? "...\n" : "");
    }

    private static boolean isBlock(Value value) {
        return (value instanceof Sequence list && !list.elements().isEmpty())
                || (value instanceof Mapping map && !map.entries().isEmpty());
    }

    /** Writes from the current column on. Further lines start at the indent. */
    private void value(Value value, int indent) {
        LimitException.checkSize(out.length());
        switch (value) {
            case Sequence list
            when isBlock(list) -> {
                for (Value element : list.elements()) {
                    if (column != indent) startLine(indent);
                    write("- ");
                    value(element, indent + INDENT);
                }
            }
            case Mapping map when isBlock(map) -> map.entries().forEach((key, member) -> entry(key, member, indent));
            case Value.Str(String text) when suitsLiteralBlock(text) -> literalBlock(text, indent);
            case Value.Str(String text) -> quoted(text, indent, true);
            default -> write(value.toString());
        }
    }

    private void entry(String key, Value member, int indent) {
        if (column != indent) startLine(indent);
        quoted(key, indent, false);
        write(isBlock(member) ? ":" : ": ");
        int inner = isBlock(member) && member instanceof Sequence ? indent : indent + INDENT;
        if (isBlock(member)) startLine(inner);
        value(member, inner);
    }

    private static boolean suitsLiteralBlock(String text) {
        return text.contains("\n")
                && !text.contains(" \n")
                && !text.endsWith(" ")
                && text.codePoints().allMatch(c -> c == '\n' || isPrintable(c));
    }

    private void literalBlock(String text, int indent) {
        write(text.startsWith(" ") || text.startsWith("\n") ? "|" + INDENT : "|");
        if (!text.endsWith("\n")) write("-");
        else if (text.length() == 1 || text.endsWith("\n\n")) write("+");
        for (String line : text.split("\n", -1)) {
            out.append('\n');
            column = 0;
            if (!line.isEmpty()) write(" ".repeat(indent) + line);
        }
    }

    private void quoted(String text, int indent, boolean folds) {
        write("\"");
        int[] characters = text.codePoints().toArray();
        for (int i = 0; i < characters.length; i++) {
            boolean inner = i > 0 && i < characters.length - 1;
            if (folds && characters[i] == ' ' && inner && characters[i - 1] != ' ' && column > FOLD_COLUMN) {
                startLine(indent);
                if (characters[i + 1] == ' ') write("\\");
            } else {
                write(escaped(characters[i]));
            }
        }
        write("\"");
    }

    private static String escaped(int c) {
        int named = "\0\007\b\t\n\013\f\r\033\"\\\u0085\u2028\u2029".indexOf(c);
        if (named >= 0) return "\\" + "0abtnvfre\"\\NLP".charAt(named);
        if (isPrintable(c)) return Character.toString(c);
        if (c <= 0xFF) return "\\x%02X".formatted(c);
        return c <= 0xFFFF ? "\\u%04X".formatted(c) : "\\U%08X".formatted(c);
    }

    private static boolean isPrintable(int c) {
        return (c >= ' ' && c < 0x7F) || (c >= 0xA0 && c <= 0xFFFD && c != 0xFEFF);
    }

    private void startLine(int indent) {
        if (column > 0) out.append('\n');
        out.repeat(' ', indent);
        column = indent;
    }

    private void write(String text) {
        LimitException.checkSize(out.append(text).length());
        column += text.codePointCount(0, text.length());
    }
}
