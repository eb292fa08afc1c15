package dev.caravan.cli.command;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** The layout of help texts. */
final class Help {
    private static final int WIDTH = 80;

    private Help() {}

    static boolean isAskedBy(String word) {
        return word.equals("-h") || word.equals("-help") || word.equals("--help") || word.equals("--h");
    }

    /** Fills paragraphs, which blank lines separate. */
    static String wrap(String text, int indent) {
        return Arrays.stream(text.strip().split("\n\n"))
                .map(paragraph -> fill(paragraph, " ".repeat(indent)))
                .collect(Collectors.joining("\n\n"));
    }

    private static String fill(String paragraph, String margin) {
        List<String> lines = new ArrayList<>();
        for (String word : paragraph.split("\\s+", -1)) {
            if (lines.isEmpty() || lines.getLast().length() + word.length() >= WIDTH) {
                lines.add(margin + word);
            } else {
                lines.add(lines.removeLast() + " " + word);
            }
        }
        return String.join("\n", lines);
    }
}
