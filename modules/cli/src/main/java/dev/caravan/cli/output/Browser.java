package dev.caravan.cli.output;

import java.io.IOException;
import java.util.concurrent.TimeUnit;

/** Opens pages in the user's browser. */
public final class Browser {
    private Browser() {}

    /** False if there is none to be had. */
    public static boolean open(String url) {
        // The opener would take anything else for a file or a program.
        if (!url.startsWith("http://") && !url.startsWith("https://")) return false;
        try {
            Process opener = new ProcessBuilder("xdg-open", url)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            // It may become the browser, and so not end.
            return !opener.waitFor(1, TimeUnit.SECONDS) || opener.exitValue() == 0;
        } catch (IOException _) {
            return false;
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
