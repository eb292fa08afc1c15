package dev.caravan.node;

import dev.caravan.linux.Mounts;
import dev.caravan.node.allocation.Facilities;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Pays at start-up, in the background, what the first task would otherwise wait for. */
final class WarmUp {
    private static final Logger LOG = LoggerFactory.getLogger(WarmUp.class);

    private WarmUp() {}

    static void run(Facilities facilities) {
        try {
            // The first call into the C library links it.
            Mounts.usage(facilities.allocFolder());
        } catch (IOException e) {
            LOG.warn("{}", e.getMessage());
        }
    }
}
