package dev.caravan.cli.command;

import dev.caravan.cli.client.Call;
import dev.caravan.cli.output.Browser;
import dev.caravan.model.namespace.Namespace;

/** The flag {@code -ui}, which opens the page of what a command is about. */
public final class UiFlag {
    private final Option<Boolean> wanted;
    private final ApiCommand command;

    UiFlag(ApiCommand command) {
        this.command = command;
        wanted = command.options.flag("ui", "Open its page in the web UI too.");
    }

    public boolean isWanted() {
        return wanted.get();
    }

    /** @param page after /ui/, and escaped */
    public void open(String page) {
        if (!wanted.get()) return;
        String region = command.api().region();
        String url = command.address().replaceFirst("/+$", "") + "/ui/" + page
                + (region.isEmpty() ? "" : (page.contains("?") ? "&" : "?") + "region=" + Call.escape(region));
        if (!Browser.open(url)) command.terminal.warn("Cannot open a browser at " + url);
    }

    public void openJob(String id, String namespace) {
        open("jobs/" + Call.escape(id) + "@" + (namespace.isEmpty() ? Namespace.DEFAULT : namespace));
    }

    public void openVariable(String path, String namespace) {
        open("variables/var/" + Call.escape(path) + "@" + (namespace.isEmpty() ? Namespace.DEFAULT : namespace));
    }
}
