package dev.caravan.cli.variable;

import dev.caravan.cli.client.Response;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.Options;
import dev.caravan.cli.command.UsageException;
import dev.caravan.cli.output.Fields;
import dev.caravan.cli.output.TemplateData;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.variable.Variable;
import dev.caravan.model.variable.VariableMetadata;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The flags {@code -out} and {@code -template} of the commands about variables. */
final class VariableFormat {
    static final String TEMPLATE = "go-template";

    private final Terminal terminal;
    private final Option<String> out;
    private final Option<String> template;

    /** @param formats the first is the default on a terminal */
    VariableFormat(Options options, Terminal terminal, List<String> formats) {
        this.terminal = terminal;
        out = options.choice(
                "out",
                formats,
                "How to print; " + formats.getFirst() + " on a terminal and json elsewhere by default.");
        template = options.text("template", "template", "The Go template for -out=go-template.");
    }

    String chosen() {
        String format = out.isGiven() || terminal.attended().out() ? out.get() : "json";
        if (format.equals(TEMPLATE) != template.isGiven())
            throw new UsageException("-out=go-template and -template need each other");
        return format;
    }

    void printData(@Nullable Object tree, Class<?> type) {
        if (chosen().equals(TEMPLATE)) {
            terminal.write(TemplateData.render(template.get(), tree, type));
            terminal.println("");
        } else {
            terminal.println(JsonCodec.writePretty(tree));
        }
    }

    void print(Response reply) {
        switch (chosen()) {
            case "none" -> {}
            case "table" -> printTable(reply.as(Variable.class));
            case "hcl" -> terminal.print(hcl(reply.as(VariableSpec.class)));
            default -> printData(reply.tree(), Variable.class);
        }
    }

    private void printTable(Variable variable) {
        VariableMetadata metadata = variable.metadata();
        terminal.println(new Fields()
                .add("Namespace", metadata.namespace())
                .add("Path", metadata.path())
                .add("Create Time", metadata.createTime())
                .addIf(metadata.modifyIndex() != metadata.createIndex(), "Modify Time", metadata.modifyTime())
                .add("Check Index", metadata.modifyIndex()));
        terminal.section("Items", Fields.of(variable.items()));
    }

    static String hcl(VariableSpec variable) {
        StringBuilder items = new StringBuilder();
        variable.items()
                .forEach((key, value) -> items.append("  ")
                        .append(key.matches("[A-Za-z_]\\w*") && !key.equals("for") ? key : quote(key))
                        .append(" = ")
                        .append(quote(value))
                        .append('\n'));
        return """
                namespace    = %s
                path         = %s
                create_index = %s
                modify_index = %s # "var put" checks that it is still this
                create_time  = %s
                modify_time  = %s

                items = {
                %s}
                """.formatted(
                        quote(variable.namespace()),
                        quote(variable.path()),
                        variable.createIndex(),
                        variable.modifyIndex(),
                        variable.createTime(),
                        variable.modifyTime(),
                        items);
    }

    private static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (char character : text.replace("${", "$${").replace("%{", "%%{").toCharArray()) {
            switch (character) {
                case '"', '\\' -> quoted.append('\\').append(character);
                case '\n' -> quoted.append("\\n");
                default ->
                    quoted.append(
                            Character.isISOControl(character)
                                    ? "\\u" + HexFormat.of().toHexDigits(character)
                                    : character);
            }
        }
        return quoted.append('"').toString();
    }
}
