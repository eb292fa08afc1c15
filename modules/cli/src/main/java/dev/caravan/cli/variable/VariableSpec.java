package dev.caravan.cli.variable;

import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.client.ApiException;
import dev.caravan.cli.client.Call;
import dev.caravan.cli.command.SpecFiles;
import dev.caravan.cli.command.UsageException;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Times;
import dev.caravan.hcl.source.Source;
import dev.caravan.jobspec.RecordBinder;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.variable.VariableMetadata;
import java.net.HttpURLConnection;
import java.util.Deque;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A variable as a file or a command line gives it. What the servers set may be there too, so that the output of
 * {@code var get} can be put back.
 */
record VariableSpec(
        String namespace,
        String path,
        Map<String, String> items,
        long createIndex,
        long modifyIndex,
        long createTime,
        long modifyTime) {
    static final VariableSpec EMPTY = new VariableSpec("", "", Map.of(), 0, 0, 0, 0);

    static boolean isReference(String argument) {
        return argument.equals("-") || argument.startsWith("@");
    }

    /**
     * @param reference "-" or "@file"
     * @param format "hcl", "json", or null to tell from the file
     */
    static VariableSpec read(Terminal terminal, String reference, @Nullable String format) {
        Source source = SpecFiles.read(terminal, reference.equals("-") ? reference : reference.substring(1));
        boolean json = format == null ? source.text().stripLeading().startsWith("{") : format.equals("json");
        return json ? SpecFiles.parseJson(VariableSpec.class, source) : RecordBinder.bind(VariableSpec.class, source);
    }

    /** Takes {@code [path] [reference]} off the front of the arguments. A path there wins over the file's. */
    static VariableSpec take(Terminal terminal, Deque<String> arguments, @Nullable String format) {
        String path = isReference(arguments.getFirst()) ? "" : arguments.removeFirst();
        VariableSpec spec = !arguments.isEmpty() && isReference(arguments.getFirst())
                ? read(terminal, arguments.removeFirst(), format)
                : EMPTY;
        if (path.isEmpty() && spec.path().isEmpty())
            throw new UsageException("The variable needs a path, as an argument or in its file");
        // The index belongs to the variable that the file was read from.
        boolean moved = !path.isEmpty() && !spec.path().isEmpty() && !path.equals(spec.path());
        return new VariableSpec(
                spec.namespace(),
                trim(path.isEmpty() ? spec.path() : path),
                spec.items(),
                0,
                moved ? 0 : spec.modifyIndex(),
                0,
                0);
    }

    static String trim(String path) {
        return path.strip().replaceAll("^/+|/+$", "");
    }

    static Call route(ApiClient api, String path) {
        if (api.spansNamespaces()) throw new UsageException("A variable is in one namespace, so * cannot be used here");
        return api.under("/v1/var/", trim(path));
    }

    /** A namespace on the command line wins over the file's. */
    ApiClient scope(ApiClient api) {
        return api.namespace().isEmpty() ? api.inNamespace(namespace) : api;
    }

    /** Explains the API's answer to a write whose index was not the variable's. */
    static CommandException explain(ApiException refusal, long index) {
        if (refusal.status() != HttpURLConnection.HTTP_CONFLICT
                || !refusal.body().startsWith("{")) return refusal;
        VariableMetadata current = JsonCodec.read(VariableMetadata.class, refusal.body());
        if (current.lock() != null && current.modifyIndex() == index)
            return new CommandException("The variable is locked", refusal);
        String state = current.modifyIndex() == 0
                ? "the variable does not exist"
                : "the variable has the index " + current.modifyIndex() + " since "
                        + Times.format(current.modifyTime());
        return new CommandException(
                "Check-and-Set conflict: the check-index was " + index + ", but " + state
                        + ". To go on anyway, give -check-index=" + current.modifyIndex() + ".",
                refusal);
    }
}
