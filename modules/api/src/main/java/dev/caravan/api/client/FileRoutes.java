package dev.caravan.api.client;

import static dev.caravan.acl.Capability.READ_FS;
import static dev.caravan.acl.Capability.READ_LOGS;

import dev.caravan.api.http.HttpError;
import dev.caravan.api.http.Permission;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.node.allocation.LocalAllocation;
import dev.caravan.node.files.AllocFiles;
import dev.caravan.node.files.Frame;
import dev.caravan.node.files.Frames;
import dev.caravan.node.files.Position;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** An allocation's files and logs. Contents go out as plain text, so that no browser takes a task's output for a page. */
record FileRoutes(Function<Request, LocalAllocation> allocation, NodeFinder finder) {
    List<Route> routes() {
        Permission readFiles = finder.onAllocation(READ_FS);
        return List.of(
                Route.get(
                        "/v1/client/fs/ls/:id",
                        readFiles,
                        request -> Reply.json(
                                request,
                                files(request).list(request.param("path").isEmpty() ? "/" : request.param("path")))),
                Route.get(
                        "/v1/client/fs/stat/:id",
                        readFiles,
                        request -> Reply.json(request, files(request).stat(path(request)))),
                Route.get("/v1/client/fs/cat/:id", readFiles, request -> contents(request, 0, 0)),
                Route.get(
                        "/v1/client/fs/readat/:id",
                        readFiles,
                        request -> contents(request, request.number("offset", 0), request.number("limit", 0))),
                Route.get(
                        "/v1/client/fs/stream/:id",
                        readFiles,
                        request -> frames(
                                files(request).stream(path(request), position(request), request.flag("follow", true)),
                                false)),
                Route.get("/v1/client/fs/logs/:id", finder.onAllocation(READ_LOGS, READ_FS), this::logs));
    }

    private AllocFiles files(Request request) {
        return allocation.apply(request).files();
    }

    private static String path(Request request) {
        if (request.param("path").isEmpty()) throw HttpError.badRequest("must provide a file name with ?path=");
        return request.param("path");
    }

    private static Position position(Request request) {
        String origin = request.param("origin");
        if (!List.of("", "start", "end").contains(origin)) throw HttpError.badRequest("origin must be start or end");
        return new Position(request.number("offset", 0), origin.equals("end"));
    }

    /** @param limit zero for none */
    private Reply contents(Request request, long offset, long limit) {
        if (offset < 0) throw HttpError.badRequest("offset cannot be negative");
        InputStream file = files(request).read(path(request), offset);
        return new Reply(200, Map.of(Reply.CONTENT_TYPE, Reply.TEXT), false, out -> {
            try (file) {
                byte[] buffer = new byte[32 << 10];
                for (long left = limit > 0 ? limit : Long.MAX_VALUE; left > 0; ) {
                    int count = file.read(buffer, 0, (int) Math.min(buffer.length, left));
                    if (count < 0) break;
                    out.write(buffer, 0, count);
                    left -= count;
                }
            }
        });
    }

    private Reply logs(Request request) {
        if (request.param("task").isEmpty()) throw HttpError.badRequest("must provide task name");
        String stream = request.param("type");
        if (!List.of("stdout", "stderr").contains(stream))
            throw HttpError.badRequest("must provide log type (stdout/stderr)");
        boolean plain = request.flag("plain", false);
        return frames(
                allocation
                        .apply(request)
                        .logs(request.param("task"), stream, position(request), request.flag("follow", false)),
                plain);
    }

    /** @param plain the bytes alone, not frames of JSON */
    private static Reply frames(Frames frames, boolean plain) {
        return Reply.live(plain ? Reply.TEXT : Reply.JSON, out -> {
            try (frames) {
                out.flush();
                for (Frame frame = frames.next(); frame != null; frame = frames.next()) {
                    out.write(plain ? frame.data().toArray() : JsonCodec.write(frame));
                    out.flush();
                }
            }
        });
    }
}
