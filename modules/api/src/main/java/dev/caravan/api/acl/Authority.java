package dev.caravan.api.acl;

import dev.caravan.acl.AclSettings;
import dev.caravan.api.cluster.Forwarding;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.server.Server;
import java.util.function.Predicate;

/** Sends the writes that every region must see to the authoritative one, from which they come back by replication. */
public record Authority(Server server) {
    public Route over(Route write) {
        return over(write, _ -> true);
    }

    Route over(Route write, Predicate<Request> isShared) {
        AclSettings settings = server.settings().acl();
        if (!settings.replicatesInto(server.settings().region())) return write;
        return write.around(here -> request -> isShared.test(request)
                ? new Forwarding(server).toRegion(request, settings.authoritativeRegion())
                : here.handle(request));
    }
}
