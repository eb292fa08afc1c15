package dev.caravan.cli.output;

import java.util.List;

/** The lines, each with the time, in which a command tells how something is going. */
public record Progress(Terminal terminal) {
    public void heading(String text) {
        terminal.println(terminal.paint(Style.BOLD, "==> " + Times.now() + ": " + text));
    }

    public void line(String text) {
        lines(List.of(text));
    }

    public void lines(List<String> texts) {
        String margin = "    " + Times.now() + ": ";
        StringBuilder all = new StringBuilder();
        for (String text : texts) all.append(margin).append(text).append('\n');
        terminal.print(all.toString());
    }
}
