package dev.caravan.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;

/** UTF-8 that loses nothing: a byte that is not valid is kept in the string as a lone surrogate, and written out again. */
public final class Utf8 {
    private static final int STRAY_BYTE_BASE = 0xDC00;

    private Utf8() {}

    public static String decode(byte[] bytes) {
        CharsetDecoder decoder = UTF_8.newDecoder();
        ByteBuffer in = ByteBuffer.wrap(bytes);
        CharBuffer out = CharBuffer.allocate(bytes.length);
        while (decoder.decode(in, out, true).isError()) out.put((char) (STRAY_BYTE_BASE + (in.get() & 0xFF)));
        return out.flip().toString();
    }

    public static byte[] encode(String text) {
        var out = new ByteArrayOutputStream(text.length());
        int written = 0;
        for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
            if (!isStrayByte(text.codePointAt(i))) continue;
            out.writeBytes(text.substring(written, i).getBytes(UTF_8));
            out.write(text.charAt(i));
            written = i + 1;
        }
        out.writeBytes(text.substring(written).getBytes(UTF_8));
        return out.toByteArray();
    }

    public static boolean isStrayByte(int codePoint) {
        return (codePoint & ~0xFF) == STRAY_BYTE_BASE;
    }
}
