package dev.caravan.api.node;

import static dev.caravan.acl.Capability.READ_JOB;
import static dev.caravan.api.http.Permission.NODE_READ;
import static dev.caravan.api.http.Permission.NODE_WRITE;
import static dev.caravan.api.http.Permission.showing;
import static java.util.Objects.requireNonNullElse;

import dev.caravan.api.alloc.AllocationRoutes;
import dev.caravan.api.http.HttpError;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.api.query.Found;
import dev.caravan.api.query.Listing;
import dev.caravan.api.query.Reads;
import dev.caravan.model.Id;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.node.LastDrain;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodePool;
import dev.caravan.model.view.NodeBodies;
import dev.caravan.model.view.NodeStub;
import dev.caravan.server.Server;
import dev.caravan.server.watch.WatchKey;
import dev.caravan.state.Applied;
import dev.caravan.state.State;
import dev.caravan.state.command.NodeCommand;
import java.time.Duration;
import java.util.List;

/** Reading nodes, and taking them out of service. */
public record NodeRoutes(Server server, Reads reads) {
    private static final String WHAT = "node";

    public List<Route> routes() {
        return List.of(
                Route.get(
                        "/v1/nodes",
                        NODE_READ,
                        reads.of(WatchKey.Any.NODES, (request, state) -> list(request, state, NodePool.ALL))),
                Route.get(
                        "/v1/node/:id",
                        NODE_READ,
                        reads.ofId(
                                WHAT,
                                (request, state) -> Found.row(
                                        state.nodes(), request.id(WHAT), WHAT, Node::modifyIndex, node -> node))),
                Route.get(
                        "/v1/node/:id/allocations",
                        showing(NODE_READ, READ_JOB),
                        reads.ofId(
                                WHAT,
                                (request, state) -> Found.rows(
                                        state.allocations(),
                                        state.allocationsOn(request.id(WHAT)).stream()
                                                .filter(each -> request.maySee(
                                                        each.job().namespace()))
                                                .toList(),
                                        Allocation::modifyIndex,
                                        each -> AllocationRoutes.whole(state, each)))),
                Route.put(
                        "/v1/node/:id/evaluate",
                        NODE_WRITE,
                        request -> change(request, new NodeCommand.EvaluateNode(request.id(WHAT)))),
                Route.put(
                        "/v1/node/:id/purge",
                        NODE_WRITE,
                        request -> change(request, new NodeCommand.PurgeNode(request.id(WHAT)))),
                Route.put("/v1/node/:id/eligibility", NODE_WRITE, this::setEligibility),
                Route.put("/v1/node/:id/drain", NODE_WRITE, this::drain));
    }

    static Found list(Request request, State state, String pool) {
        boolean withResources = request.flag("resources", false);
        boolean withOs = request.flag("os", false);
        Listing<Node> nodes = new Listing<>(
                token -> Listing.withIdPrefix(state.nodes(), request.param("prefix"))
                        .dropWhile(
                                node -> !token.isEmpty() && node.id().toString().compareTo(token) < 0),
                node -> node.id().toString());
        return nodes.where(node -> NodePool.includes(pool, node.profile()))
                .page(state.nodes().index(), node -> node, node -> NodeStub.of(node, withResources, withOs));
    }

    private Reply setEligibility(Request request) {
        Node.Eligibility eligibility =
                request.json(NodeBodies.Eligibility.class).eligibility();
        if (eligibility == null) throw HttpError.badRequest("Eligibility must be \"eligible\" or \"ineligible\"");
        return change(request, new NodeCommand.SetNodeEligibility(request.id(WHAT), eligibility));
    }

    private Reply drain(Request request) {
        NodeBodies.Drain body = request.json(NodeBodies.Drain.class);
        NodeBodies.DrainSpec spec = body.drainSpec();
        Id node = request.id(WHAT);
        return change(
                request,
                spec == null
                        ? new NodeCommand.EndDrain(node, LastDrain.Status.CANCELED, body.markEligible(), body.meta())
                        : new NodeCommand.DrainNode(
                                node,
                                requireNonNullElse(spec.deadline(), Duration.ZERO),
                                spec.ignoreSystemJobs(),
                                body.meta()));
    }

    private Reply change(Request request, NodeCommand command) {
        Applied applied = server.submit(command);
        long index = applied.state().index();
        List<Id> evaluations = applied.changes().newEvaluations();
        return Reply.json(request, new NodeBodies.Updated(evaluations, evaluations.isEmpty() ? 0 : index, index, index))
                .atIndex(index);
    }
}
