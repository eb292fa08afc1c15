package dev.caravan.cli.command;

import dev.caravan.cli.client.Response;
import dev.caravan.cli.output.TemplateData;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.codec.JsonCodec;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The flags {@code -json} and {@code -t}, which print the API's own objects in place of a table. */
public final class DataFormat {
    private final Terminal terminal;
    private final Option<Boolean> json;
    private final Option<String> template;

    public DataFormat(Options options, Terminal terminal) {
        this.terminal = terminal;
        json = options.flag("json", "Print the API's data as JSON.");
        template = options.text("t", "template", "Print the API's data through a Go template.");
        options.exclusive(json, template);
    }

    public boolean isChosen() {
        return json.get() || !template.get().isEmpty();
    }

    public boolean isTemplate() {
        return !template.get().isEmpty();
    }

    /**
     * Prints a tree of maps and lists, and returns the exit status.
     *
     * @param type the record that it stands for, or that its elements do
     */
    public int print(@Nullable Object tree, Class<?> type) {
        if (template.get().isEmpty()) {
            terminal.println(JsonCodec.writePretty(tree));
        } else {
            terminal.write(TemplateData.render(template.get(), tree, type));
            terminal.println("");
        }
        return 0;
    }

    /** Prints a list in the chosen format, or else as the text that is made of it. */
    public <T> int printList(Response reply, Class<T> element, Function<List<T>, Object> text) {
        if (isChosen()) return print(reply.asList(Object.class), element);
        terminal.println(text.apply(reply.asList(element)));
        return 0;
    }

    /** Prints an object in the chosen format, or else has it shown. */
    public <T> int printOne(Response reply, Class<T> type, Consumer<T> show) {
        if (isChosen()) return print(reply.tree(), type);
        show.accept(reply.as(type));
        return 0;
    }
}
