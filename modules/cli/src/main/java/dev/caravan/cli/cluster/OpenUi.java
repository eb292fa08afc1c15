package dev.caravan.cli.cluster;

import dev.caravan.cli.client.Call;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.SearchMatch;
import dev.caravan.cli.output.Browser;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import dev.caravan.model.view.AclBodies;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Opens the web UI. */
public final class OpenUi extends ApiCommand {
    /** The contexts of the search route, and the pages of what is found in them. */
    private static final Map<String, String> PAGES =
            Map.of("jobs", "/ui/jobs/", "allocs", "/ui/allocations/", "nodes", "/ui/clients/");

    private final Option<Boolean> authenticate =
            options.flag("authenticate", "Sign the browser in, with a token in the link that works once.");
    private final Option<Boolean> showUrl = options.flag("show-url", "Print the link, and open nothing.");

    public OpenUi(Terminal terminal) {
        super(
                terminal,
                "[<id>]",
                "Opens the web UI in a browser, at the job, allocation or node whose ID begins with the argument.");
    }

    @Override
    protected int execute(List<String> arguments) {
        String page = address().replaceFirst("/+$", "") + (arguments.isEmpty() ? "" : pageOf(arguments.getFirst()));
        Map<String, String> query = new TreeMap<>(Map.of("namespace", api().namespace(), "region", api().region()));
        String plain = link(page, query);
        if (authenticate.get())
            query.put(
                    "ott",
                    api().at("/v1/acl/token/onetime")
                            .put()
                            .as(AclBodies.OneTimeTokenMade.class)
                            .oneTimeToken()
                            .oneTimeSecretId());
        if (showUrl.get()) {
            terminal.println("URL for web UI: " + link(page, query));
            return 0;
        }
        terminal.println("Opening URL " + Text.quote(plain) + (authenticate.get() ? " with one-time token" : ""));
        if (!Browser.open(link(page, query)))
            throw new CommandException("Cannot open a browser. -show-url prints the link instead.");
        return 0;
    }

    private static String link(String page, Map<String, String> query) {
        String fields = query.entrySet().stream()
                .filter(field -> !field.getValue().isEmpty())
                .map(field -> field.getKey() + "=" + Call.escape(field.getValue()))
                .collect(Collectors.joining("&"));
        return fields.isEmpty() ? page : page + "?" + fields;
    }

    private String pageOf(String prefix) {
        SearchMatch match = SearchMatch.only(api(), prefix, PAGES.keySet());
        if (match.ids().size() > 1 && !match.ids().contains(prefix))
            throw new CommandException(
                    "Multiple matches found for " + Text.quote(prefix) + "\n\n" + String.join("\n", match.ids()));
        return PAGES.get(match.context())
                + Call.escape(
                        match.ids().contains(prefix) ? prefix : match.ids().getFirst());
    }
}
