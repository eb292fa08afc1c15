package dev.caravan.hcl.value;

import java.util.HexFormat;

/** Writes values as JSON, byte for byte as Nomad's {@code jsonencode} does, since the text ends up in tasks' files. */
public final class Json {
    private Json() {}

    public static String encode(Value value) {
        StringBuilder out = new StringBuilder();
        write(value, out);
        return out.toString();
    }

    private static void write(Value value, StringBuilder out) {
        switch (value) {
            case Value.Null _, Value.Bool _, Value.Num _ -> out.append(value);
            case Value.Str(String text) -> quote(text, out);
            case Sequence sequence -> {
                out.append('[');
                for (Value element : sequence.elements()) {
                    separate(out, '[');
                    write(element, out);
                }
                out.append(']');
            }
            case Mapping mapping -> {
                out.append('{');
                mapping.entries().forEach((key, member) -> {
                    separate(out, '{');
                    quote(key, out);
                    write(member, out.append(':'));
                });
                out.append('}');
            }
        }
        LimitException.checkSize(out.length());
    }

    private static void separate(StringBuilder out, char opener) {
        if (out.charAt(out.length() - 1) != opener) out.append(',');
    }

    private static void quote(String text, StringBuilder out) {
        out.append('"');
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            int named = "\"\\\n\r\t\b\f".indexOf(c);
            if (named >= 0) {
                out.append('\\').append("\"\\nrtbf".charAt(named));
            } else if (c < ' ' || "<>&\u2028\u2029".indexOf(c) >= 0) {
                LimitException.checkSize(
                        out.append("\\u").append(HexFormat.of().toHexDigits(c)).length());
            } else {
                out.append(c);
            }
        }
        out.append('"');
    }
}
