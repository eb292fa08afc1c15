package dev.caravan.cli.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.cli.client.Call;
import dev.caravan.cli.client.Connection;
import dev.caravan.cli.client.TlsSettings;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.UsageException;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Pattern;

final class OperatorApi extends ApiCommand {

    private final Option<String> method =
            options.text("X", "method", "The HTTP method; POST if there is input, and otherwise GET, by default.");
    private final Option<List<String>> headers = options.repeated("H", "name: value", "Send this header.");
    private final Option<String> filter =
            options.text("filter", "expression", "List only what matches a filter expression.");
    private final Option<Boolean> dryRun =
            options.flag("dryrun", "Print a curl command that does the same, and send nothing.");
    private final Option<Boolean> verbose =
            options.flag("verbose", "Show the request and the reply's headers on standard error.");

    OperatorApi(Terminal terminal) {
        super(terminal, "<path>", """
                Sends a request with the address, token and certificates that other commands use, and prints the reply
                whatever its status. Standard input, unless it is a terminal, is the body. The argument is a path such as
                /v1/jobs, or a whole URL.""");
    }

    @Override
    protected int execute(List<String> arguments) {
        URI url = urlOf(arguments.getFirst());
        Connection connection = connectTo(
                goesToSocket(arguments.getFirst()) ? address() : url.getScheme() + "://" + url.getRawAuthority());
        String target = url.getRawPath() + query(url);
        boolean bodiless = terminal.attended().in() || method.get().equalsIgnoreCase("GET");
        byte[] body = bodiless ? new byte[0] : terminal.read("-");
        String verb = method.orElse(body.length > 0 ? "POST" : "GET").toUpperCase(Locale.ROOT);
        if (dryRun.get()) {
            terminal.println(
                    goesToSocket(arguments.getFirst())
                            ? curl(verb, "http://localhost" + target, body.length > 0) + " --unix-socket "
                                    + Text.shellWord(address().substring("unix://".length()))
                            : curl(verb, connection.address() + target, body.length > 0));
            return 0;
        }
        if (verbose.get()) terminal.note("> " + verb + " " + connection.address() + target);
        boolean sendsBody = body.length > 0 || verb.equals("PUT") || verb.equals("POST");
        print(connection.send(verb, target, headerMap(), sendsBody ? body : null));
        return 0;
    }

    private boolean goesToSocket(String argument) {
        return argument.startsWith("/") && address().startsWith("unix:");
    }

    private URI urlOf(String argument) {
        String scheme = tls().equals(TlsSettings.NONE) ? "http://" : "https://";
        String whole = argument.startsWith("/")
                ? (goesToSocket(argument) ? "http://localhost" : address().replaceFirst("/$", "")) + argument
                : argument.matches("https?://.*") ? argument : scheme + argument;
        // People type queries as they would for curl, with spaces and quotes.
        String escaped =
                Pattern.compile("[ \"<>\\\\^`{|}]").matcher(whole).replaceAll(match -> Call.escape(match.group()));
        try {
            return new URI(new URI(escaped).toASCIIString());
        } catch (URISyntaxException e) {
            throw new UsageException("Invalid path: " + e.getMessage());
        }
    }

    private String query(URI url) {
        String given = requireNonNullElse(url.getRawQuery(), "");
        StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
        if (!given.isEmpty()) query.add(given);
        new TreeMap<>(Map.of("filter", filter.get(), "namespace", api().namespace(), "region", api().region()))
                .forEach((name, value) -> {
                    if (!value.isEmpty() && !("&" + given).contains("&" + name + "="))
                        query.add(name + "=" + Call.escape(value));
                });
        return query.toString();
    }

    private Map<String, String> headerMap() {
        Map<String, String> map = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String header : headers.get()) {
            String[] parts = header.split(":", 2);
            if (parts.length < 2) throw new UsageException("A header must have the form \"name: value\"");
            map.merge(parts[0].strip(), parts[1].strip(), (first, second) -> first + ", " + second);
        }
        return map;
    }

    private void print(HttpURLConnection reply) {
        try (InputStream body = Connection.bodyOf(reply)) {
            for (int i = 0; verbose.get() && reply.getHeaderField(i) != null; i++) {
                terminal.note("< " + (i == 0 ? "" : reply.getHeaderFieldKey(i) + ": ") + reply.getHeaderField(i));
            }
            body.transferTo(terminal.out());
        } catch (IOException e) {
            throw CommandException.cannot("read the reply", e);
        }
    }

    /** Secrets from the environment are named, not shown. */
    private String curl(String verb, String url, boolean withBody) {
        List<String> parts = new ArrayList<>(List.of("curl"));
        if (verbose.get()) parts.add("--verbose");
        if (!verb.equals("GET")) parts.add("-X " + Text.shellWord(verb));
        if (withBody) parts.add("--data-binary @-");
        TlsSettings tls = tls();
        if (tls.skipVerify()) parts.add("--insecure");
        new TreeMap<>(Map.of(
                        "--cacert",
                        tls.caCert(),
                        "--capath",
                        tls.caPath(),
                        "--cert",
                        tls.clientCert(),
                        "--key",
                        tls.clientKey()))
                .forEach((flag, file) -> {
                    if (!file.isEmpty()) parts.add(flag + " " + Text.shellWord(file));
                });
        headerMap().forEach((name, value) -> parts.add("-H " + Text.shellWord(name + ": " + value)));
        if (!token().isEmpty() && !headerMap().containsKey("X-Nomad-Token")) {
            parts.add(
                    token().equals(terminal.setting("TOKEN"))
                            ? "-H \"X-Nomad-Token: " + variable("TOKEN") + "\""
                            : "-H " + Text.shellWord("X-Nomad-Token: " + token()));
        }
        if (!terminal.setting("HTTP_AUTH").isEmpty()) parts.add("-u \"" + variable("HTTP_AUTH") + "\"");
        parts.add(Text.shellWord(url));
        return String.join(" \\\n  ", parts);
    }

    private String variable(String name) {
        return "${"
                + (terminal.environment().getOrDefault("CARAVAN_" + name, "").isEmpty() ? "NOMAD_" : "CARAVAN_") + name
                + "}";
    }
}
