package dev.caravan.api.query;

import dev.caravan.acl.Capability;
import dev.caravan.api.http.Handler;
import dev.caravan.api.http.HttpError;
import dev.caravan.api.http.Permission;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.cluster.LogStatus;
import dev.caravan.model.Durations;
import dev.caravan.model.Id;
import dev.caravan.server.Server;
import dev.caravan.server.watch.WatchKey;
import dev.caravan.state.State;
import dev.caravan.state.Table;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Makes handlers of reads, giving each {@code ?index}, {@code ?wait} and {@code ?stale}. */
public final class Reads {
    private static final Duration DEFAULT_WAIT = Duration.ofMinutes(5);
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

    @FunctionalInterface
    public interface Read {
        Found from(Request request, State state);
    }

    private final Server server;

    public Reads(Server server) {
        this.server = server;
    }

    public Handler of(WatchKey key, Read read) {
        return of(_ -> List.of(key), read);
    }

    /** A read about the job that the path names. */
    public Handler ofJob(Read read) {
        return of(request -> List.of(new WatchKey.OfJob(request.jobKey())), read);
    }

    /** A read about the row whose ID is in the path. */
    public Handler ofId(String what, Read read) {
        return of(request -> List.of(new WatchKey.OfId(request.id(what))), read);
    }

    /** @param keys those whose change may alter the result */
    public Handler of(Function<Request, List<WatchKey>> keys, Read read) {
        return request -> {
            long seen = request.number("index", 0);
            Duration wait = waitOf(request);
            State state = state(request);
            if (seen > 0) {
                state = server.watches()
                        .await(keys.apply(request), latest -> indexOf(read.from(request, latest), latest) > seen, wait);
            }
            // The token may have ended, or the row that the request names have come, since the first check.
            request.checkPermission();
            Found found = read.from(request, state);
            return headed(found.reply().apply(request), indexOf(found, state));
        };
    }

    /** Any one of the capabilities, in the namespace of the row whose ID is in the path. */
    public <V> Permission onRow(
            Function<State, Table<Id, V>> table, Function<V, String> namespace, Capability... anyOf) {
        return Permission.inNamespaceOf(
                request -> Id.tryParse(request.variable("id"))
                        // A row never changes its namespace, so only one that is missing needs the latest state.
                        .flatMap(id -> table.apply(server.state())
                                .find(id)
                                .or(() -> table.apply(state(request)).find(id)))
                        .map(namespace),
                anyOf);
    }

    public Permission onAllocation(Capability... anyOf) {
        return onRow(State::allocations, allocation -> allocation.job().namespace(), anyOf);
    }

    /** With the headers that every read has. */
    public Reply headed(Reply reply, long index) {
        LogStatus follower = server.isLeader() ? null : server.logStatus();
        return reply.withHeaders(Map.of(
                "X-Nomad-Index", Long.toString(index),
                "X-Nomad-KnownLeader",
                        Boolean.toString(follower == null || follower.leader().isPresent()),
                "X-Nomad-LastContact",
                        Long.toString(
                                follower == null ? 0 : follower.lastContact().toMillis())));
    }

    /** A restore may have changed anything, whatever index the restored rows have. */
    private static long indexOf(Found found, State state) {
        return Math.max(found.index(), state.settings().restoreIndex());
    }

    /** For a read that cannot block. */
    public State state(Request request) {
        return request.isOn("stale") ? server.state() : server.consistentState();
    }

    private static Duration waitOf(Request request) {
        if (request.param("wait").isEmpty()) return DEFAULT_WAIT;
        try {
            Duration wait = Durations.parse(request.param("wait"));
            return !wait.isPositive() ? DEFAULT_WAIT : Collections.min(List.of(wait, LONGEST_WAIT));
        } catch (IllegalArgumentException e) {
            throw HttpError.badRequest("Invalid wait time: " + e.getMessage());
        }
    }
}
