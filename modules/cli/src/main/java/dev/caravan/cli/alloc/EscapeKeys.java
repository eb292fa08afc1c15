package dev.caravan.cli.alloc;

import java.io.ByteArrayOutputStream;

/** Watches typed keys for the escape character at the start of a line: a dot after it hangs up, and twice it is itself. */
final class EscapeKeys {
    private final byte escape;
    private boolean atLineStart = true;
    private boolean escaped;
    private boolean hungUp;

    EscapeKeys(char escape) {
        this.escape = (byte) escape;
    }

    /** The keys to pass on. */
    byte[] filter(byte[] keys) {
        var passed = new ByteArrayOutputStream();
        for (byte key : keys) {
            hungUp |= escaped && key == '.';
            if (hungUp) break;
            if (escaped && key != escape) passed.write(escape);
            escaped = !escaped && atLineStart && key == escape;
            if (!escaped) passed.write(key);
            atLineStart = key == '\r' || key == '\n';
        }
        return passed.toByteArray();
    }

    boolean hungUp() {
        return hungUp;
    }
}
