package dev.caravan.node.secret;

import java.util.Comparator;
import java.util.stream.Stream;

/** Takes secrets out of a message that quotes what a task was given, such as a driver's or a template's error. */
public final class Redaction {
    /** Anything shorter is more likely to be an ordinary part of the message. */
    private static final int SHORTEST = 4;

    private Redaction() {}

    public static String of(String message, Stream<String> secrets) {
        return secrets.filter(secret -> secret.length() >= SHORTEST)
                .sorted(Comparator.comparingInt(String::length).reversed())
                .reduce(message, (text, secret) -> text.replace(secret, "<redacted>"));
    }
}
