package dev.caravan.linux;

import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The terminal on this process's standard input, while it passes on every key as it is typed. */
public final class OwnTerminal implements AutoCloseable {
    private static final int STDIN = 0;
    private static final int TCSANOW = 0;
    private static final int TIOCGWINSZ = 0x5413;
    /** More than any C library's struct termios. */
    private static final int TERMIOS_BYTES = 256;

    /** In characters. */
    public record Size(int rows, int columns) {}

    private final MemorySegment original = Arena.ofAuto().allocate(TERMIOS_BYTES, Long.BYTES);

    private OwnTerminal() {}

    public static OwnTerminal makeRaw() throws SystemCallException {
        var terminal = new OwnTerminal();
        Libc.call("read the terminal's settings", "tcgetattr", STDIN, terminal.original.address());
        try (var arena = Arena.ofConfined()) {
            MemorySegment raw = arena.allocate(TERMIOS_BYTES, Long.BYTES).copyFrom(terminal.original);
            Libc.invoke("cfmakeraw", raw.address());
            Libc.call("set up the terminal", "tcsetattr", STDIN, TCSANOW, raw.address());
        }
        return terminal;
    }

    public Size size() throws SystemCallException {
        try (var arena = Arena.ofConfined()) {
            MemorySegment size = arena.allocate(JAVA_SHORT, 4);
            Libc.call("measure the terminal", "ioctl", STDIN, TIOCGWINSZ, size.address());
            return new Size(
                    Short.toUnsignedInt(size.getAtIndex(JAVA_SHORT, 0)),
                    Short.toUnsignedInt(size.getAtIndex(JAVA_SHORT, 1)));
        }
    }

    /** Puts its settings back, if it is still there. */
    @Override
    public void close() {
        Libc.invoke("tcsetattr", STDIN, TCSANOW, original.address());
    }
}
