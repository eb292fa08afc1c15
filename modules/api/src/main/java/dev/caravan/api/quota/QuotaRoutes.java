package dev.caravan.api.quota;

import dev.caravan.acl.Acl;
import dev.caravan.acl.ClusterRight;
import dev.caravan.api.acl.Authority;
import dev.caravan.api.http.Permission;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.api.query.Found;
import dev.caravan.api.query.Listing;
import dev.caravan.api.query.Reads;
import dev.caravan.model.quota.QuotaSpec;
import dev.caravan.model.quota.QuotaUsage;
import dev.caravan.server.Server;
import dev.caravan.server.watch.WatchKey;
import dev.caravan.state.Quotas;
import dev.caravan.state.State;
import dev.caravan.state.command.QuotaCommand;
import java.util.List;

/** Managing resource quotas, and reading what is used of them in this region. */
public record QuotaRoutes(Server server, Reads reads) {
    private static final Permission WRITE = Permission.of(ClusterRight.QUOTA_WRITE);
    private static final List<WatchKey> SPECS = List.of(WatchKey.Any.QUOTAS, WatchKey.Any.NAMESPACES);
    private static final List<WatchKey> USAGE = List.of(
            WatchKey.Any.QUOTAS,
            WatchKey.Any.NAMESPACES,
            WatchKey.Any.ALLOCATIONS,
            WatchKey.Any.VARIABLES,
            WatchKey.Any.VOLUMES);

    public List<Route> routes() {
        Authority authority = new Authority(server);
        Permission read = Permission.of(ClusterRight.QUOTA_READ)
                .or(request -> mayRead(request.acl(), request.variable("name"), reads.state(request)));
        return List.of(
                Route.get(
                        "/v1/quotas",
                        Permission.ANY_CALLER,
                        reads.of(
                                _ -> SPECS,
                                (request, state) -> visible(request, state)
                                        .page(state.quotas().index(), each -> each, each -> each))),
                Route.get(
                        "/v1/quota-usages",
                        Permission.ANY_CALLER,
                        reads.of(
                                _ -> USAGE,
                                (request, state) -> visible(request, state)
                                        .page(Quotas.usageIndex(state), each -> each, each -> usageOf(state, each)))),
                Route.get(
                        "/v1/quota/:name",
                        read,
                        reads.of(
                                _ -> SPECS,
                                (request, state) -> Found.row(
                                        state.quotas(),
                                        request.variable("name"),
                                        "Quota",
                                        QuotaSpec::modifyIndex,
                                        each -> each))),
                Route.get(
                        "/v1/quota/usage/:name",
                        read,
                        reads.of(
                                _ -> USAGE,
                                (request, state) -> Found.row(
                                        state.quotas(),
                                        request.variable("name"),
                                        "Quota",
                                        _ -> Quotas.usageIndex(state),
                                        each -> usageOf(state, each)))),
                authority.over(Route.put("/v1/quota", WRITE, this::put)),
                authority.over(Route.put("/v1/quota/:name", WRITE, this::put)),
                authority.over(Route.delete(
                        "/v1/quota/:name",
                        WRITE,
                        request -> Reply.done(server.submit(new QuotaCommand.DeleteQuota(request.variable("name")))))));
    }

    /** Whoever works in a namespace may see the quota that limits it. */
    public static boolean mayRead(Acl acl, String quota, State state) {
        return acl.allows(ClusterRight.QUOTA_READ)
                || Quotas.namespacesUnder(state, quota).stream().anyMatch(acl::seesNamespace);
    }

    private static Listing<QuotaSpec> visible(Request request, State state) {
        return Listing.byName(request, state.quotas(), QuotaSpec::name)
                .where(each -> mayRead(request.acl(), each.name(), state));
    }

    private QuotaUsage usageOf(State state, QuotaSpec quota) {
        return Quotas.usageOf(state, quota, server.settings().region());
    }

    private Reply put(Request request) {
        QuotaSpec quota = request.json(QuotaSpec.class);
        request.requireMatch("name", quota.name());
        return Reply.done(server.submit(new QuotaCommand.PutQuota(quota)));
    }
}
