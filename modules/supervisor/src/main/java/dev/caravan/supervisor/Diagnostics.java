package dev.caravan.supervisor;

import java.time.Instant;

/** The supervisor's own log: its standard error, which the agent points at a file. It loads no logging library. */
final class Diagnostics {
    private Diagnostics() {}

    static void report(String what, Throwable cause) {
        System.err.println(Instant.now() + " " + what + ": " + cause);
    }
}
