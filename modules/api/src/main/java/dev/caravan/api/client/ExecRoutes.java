package dev.caravan.api.client;

import static dev.caravan.acl.Capability.ALLOC_EXEC;
import static dev.caravan.acl.Capability.ALLOC_NODE_EXEC;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.api.http.HttpError;
import dev.caravan.api.http.Permission;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.codec.CodecException;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.job.Action;
import dev.caravan.node.allocation.LocalAllocation;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Runs a command of the user's, or an action of the job's, inside a task. */
record ExecRoutes(Function<Request, LocalAllocation> allocation, NodeFinder finder) {
    private static final Set<String> ISOLATING_DRIVERS = Set.of("exec", "java", "docker");

    List<Route> routes() {
        Permission exec = finder.onAllocation(ALLOC_EXEC)
                .and(finder.onAllocation(ALLOC_NODE_EXEC).or(this::isIsolated));
        return List.of(
                Route.get("/v1/client/allocation/:id/exec", exec, request -> session(request, command(request))),
                Route.get("/v1/job/*job/action", exec, request -> session(request, action(request))));
    }

    /** A command in any other task has the run of its node. */
    private boolean isIsolated(Request request) {
        return finder.allocation(request)
                .flatMap(found -> found.group().task(request.param("task")))
                .map(task -> ISOLATING_DRIVERS.contains(task.driver()))
                .orElse(false);
    }

    private Reply session(Request request, List<String> command) {
        if (!request.wantsWebSocket()) throw HttpError.badRequest("this route needs a WebSocket");
        String task = request.param("task");
        if (task.isEmpty()) throw HttpError.badRequest("task name must be set");
        return Reply.conversation(
                new ExecSession(allocation.apply(request), task, command, request.flag("tty", false)));
    }

    private static List<String> command(Request request) {
        try {
            List<String> command =
                    JsonCodec.readList(String.class, request.param("command").getBytes(UTF_8));
            if (command.isEmpty()) throw HttpError.badRequest("command is not present");
            return command;
        } catch (CodecException e) {
            throw HttpError.badRequest("command must be a JSON array of strings: " + e.getMessage());
        }
    }

    private List<String> action(Request request) {
        Allocation found = allocation.apply(request).allocation();
        if (!found.job().id().equals(request.variable("job"))) {
            throw HttpError.badRequest(
                    "job %s does not have allocation %s".formatted(request.variable("job"), found.id()));
        }
        String name = request.param("action");
        Action action = found.group().task(request.param("task")).stream()
                .flatMap(task -> task.actions().stream())
                .filter(candidate -> candidate.name().equals(name))
                .findFirst()
                .orElseThrow(() -> HttpError.badRequest(
                        "action %s not found in task \"%s\"".formatted(name, request.param("task"))));
        return Stream.concat(Stream.of(action.command()), action.args().stream())
                .toList();
    }
}
