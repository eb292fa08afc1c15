package dev.caravan.linux;

import java.lang.foreign.Arena;
import java.util.List;
import java.util.Locale;

/** The system's log, through the C library. */
public final class Syslog {
    public static final int ERROR = 3;
    public static final int WARNING = 4;
    public static final int NOTICE = 5;
    public static final int INFO = 6;
    public static final int DEBUG = 7;

    private static final int WITH_PID = 1;

    /** In the order of their numbers. */
    private static final List<String> FACILITIES = List.of(
            "KERN",
            "USER",
            "MAIL",
            "DAEMON",
            "AUTH",
            "SYSLOG",
            "LPR",
            "NEWS",
            "UUCP",
            "CRON",
            "AUTHPRIV",
            "FTP",
            "NTP",
            "SECURITY",
            "CONSOLE",
            "SOLARIS-CRON",
            "LOCAL0",
            "LOCAL1",
            "LOCAL2",
            "LOCAL3",
            "LOCAL4",
            "LOCAL5",
            "LOCAL6",
            "LOCAL7");

    public Syslog(String program, int facility) {
        Libc.invoke("openlog", Libc.string(Arena.global(), program), WITH_PID, facility);
    }

    /** @throws IllegalArgumentException if there is none of that name */
    public static int facility(String name) {
        int number = FACILITIES.indexOf(name.toUpperCase(Locale.ROOT));
        if (number < 0)
            throw new IllegalArgumentException("\"" + name + "\" is not a syslog facility, such as DAEMON or LOCAL0");
        return number << 3;
    }

    public void write(int priority, String message) {
        try (Arena arena = Arena.ofConfined()) {
            Libc.invoke("syslog", priority, Libc.string(arena, "%s"), Libc.string(arena, message));
        }
    }
}
