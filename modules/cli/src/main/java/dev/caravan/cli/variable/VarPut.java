package dev.caravan.cli.variable;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.cli.client.ApiException;
import dev.caravan.cli.client.Response;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.UiFlag;
import dev.caravan.cli.command.UsageException;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import dev.caravan.model.variable.VariableMetadata;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

final class VarPut extends ApiCommand {
    private final UiFlag ui = uiFlag();
    private final Option<Long> checkIndex =
            options.number("check-index", "index", "Write only if the variable's modify index is still this one.");
    private final Option<Boolean> force = options.flag("force", "Write whatever the variable holds now.");
    private final Option<String> in = options.choice(
            "in", List.of("json", "hcl"), "The format of the specification; by default its content tells.");
    private final Option<Boolean> verbose = options.flag("verbose", "Say on standard error what is written.");
    private final VariableFormat format =
            new VariableFormat(options, terminal, List.of("none", "json", "hcl", "table", VariableFormat.TEMPLATE));

    VarPut(Terminal terminal) {
        super(terminal, "<path|@spec> [<@spec>] [<key=value>...]", """
                Writes a variable, from a specification, from pairs, or from both. A specification is "@" and a file, or
                "-" for standard input. A value may be given in the same two ways; write "\\@" for a leading "@". An
                empty value removes the key.

                An existing variable is replaced only with -force, -check-index, or a specification that has its index.""");
    }

    @Override
    protected int execute(List<String> arguments) {
        force.excludes(checkIndex);
        boolean silent = format.chosen().equals("none");
        Deque<String> rest = new ArrayDeque<>(arguments);
        VariableSpec spec = VariableSpec.take(terminal, rest, in.orNull());
        Map<String, String> items = new TreeMap<>(spec.items());
        rest.forEach(pair -> apply(pair, items));
        if (verbose.get())
            terminal.note("Writing " + Text.count(items.size(), "item") + " to " + Text.quote(spec.path()));
        long index = checkIndex.orElse(spec.modifyIndex());
        Response reply;
        try {
            reply = VariableSpec.route(spec.scope(api()), spec.path())
                    .with("cas", force.get() ? null : index)
                    .put(Map.of("Path", spec.path(), "Items", items));
        } catch (ApiException e) {
            throw VariableSpec.explain(e, index);
        }
        VariableMetadata written = reply.as(VariableMetadata.class);
        ui.openVariable(written.path(), written.namespace());
        if (silent) {
            String verb = written.createIndex() == written.modifyIndex() ? "Created" : "Updated";
            terminal.println(
                    verb + " variable " + Text.quote(written.path()) + " with modify index " + written.modifyIndex());
        }
        format.print(reply);
        return 0;
    }

    private void apply(String pair, Map<String, String> items) {
        int sign = pair.indexOf('=');
        if (sign < 1)
            throw new UsageException("Each item must have the form key=value"
                    + (pair.startsWith("-") ? ". Flags go before the arguments." : ""));
        String key = pair.substring(0, sign);
        String value = pair.substring(sign + 1);
        if (value.isEmpty()) {
            items.remove(key);
        } else if (VariableSpec.isReference(value)) {
            items.put(key, readText(value.equals("-") ? value : value.substring(1)));
        } else {
            items.put(key, value.startsWith("\\@") ? value.substring(1) : value);
        }
    }

    /** Refuses what a variable cannot hold, since a key that is quietly mangled is found out too late. */
    private String readText(String path) {
        try {
            return UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(terminal.read(path)))
                    .toString();
        } catch (CharacterCodingException e) {
            throw new CommandException(
                    Text.quote(path) + " is not UTF-8 text. Encode it first, for example in Base64.", e);
        }
    }
}
