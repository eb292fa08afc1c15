package dev.caravan.cli.command;

import dev.caravan.cli.client.Call;
import dev.caravan.cli.client.Response;
import dev.caravan.cli.output.Terminal;
import java.util.List;
import java.util.function.Function;

/** The flags that filter a list on the server and cut it into pages. */
public final class Paging {
    private final Terminal terminal;
    private final Option<String> filter;
    private final Option<Integer> perPage;
    private final Option<String> pageToken;

    public Paging(Options options, Terminal terminal) {
        this.terminal = terminal;
        filter = options.text("filter", "expression", "List only what matches a filter expression.");
        perPage = options.smallNumber("per-page", "count", "List at most this many.");
        pageToken = options.text("page-token", "token", "Go on where an earlier page ended.");
    }

    public boolean isPaged() {
        return perPage.get() > 0;
    }

    public Call apply(Call list) {
        return list.with("filter", filter.get())
                .with("per_page", perPage.orNull())
                .with("next_token", pageToken.get());
    }

    /** Prints one page, and then how to get the next. */
    public <T> int print(Call list, DataFormat format, Class<T> element, Function<List<T>, Object> text) {
        Response page = apply(list).get();
        format.printList(page, element, text);
        if (!page.nextToken().isEmpty()) {
            if (format.isChosen()) {
                terminal.note(hint(page));
            } else {
                terminal.println("\n" + hint(page));
            }
        }
        return 0;
    }

    public static String hint(Response page) {
        return "Results have been paginated. To get the next page, run the command with:\n\n-page-token "
                + page.nextToken();
    }
}
