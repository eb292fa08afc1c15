package dev.caravan.server.session;

import dev.caravan.acl.Acl;
import dev.caravan.acl.VariableRight;
import dev.caravan.model.Id;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.session.Answer;
import dev.caravan.model.session.Query;
import dev.caravan.model.session.ServerMessage;
import dev.caravan.model.variable.Variable;
import dev.caravan.model.variable.VariableKey;
import dev.caravan.model.variable.VariableMetadata;
import dev.caravan.server.Server;
import dev.caravan.server.identity.Identities;
import dev.caravan.server.watch.WatchKey;
import dev.caravan.state.Refusal;
import dev.caravan.state.State;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Answers a node's query, and again whenever the answer changes, until its thread is interrupted. With ACLs on, the
 * node learns only what a task that it runs may read.
 */
record QueryWatch(Server server, Id node, Query query, Consumer<ServerMessage> send) implements Runnable {
    private static final Duration LONGEST_WAIT = Duration.ofHours(1);
    private static final Answer DENIED = new Answer.Withheld("Permission denied");

    @Override
    public void run() {
        Answer sent = answer(server.state());
        send.accept(new ServerMessage.Answered(query, sent));
        try {
            while (!Thread.currentThread().isInterrupted()) {
                Answer last = sent;
                sent = answer(
                        server.watches().await(keys(), state -> !answer(state).equals(last), LONGEST_WAIT));
                if (!sent.equals(last)) send.accept(new ServerMessage.Answered(query, sent));
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private List<WatchKey> keys() {
        WatchKey subject = switch (query) {
            case Query.ServiceInstances(String namespace, String name) -> new WatchKey.OfService(namespace, name);
            case Query.Namespaces _ -> WatchKey.Any.NAMESPACES;
            case Query.ServiceNames _ -> WatchKey.Any.SERVICES;
            case Query.VariableAt at -> new WatchKey.OfVariable(new VariableKey(at.namespace(), at.path()));
            case Query.VariablesUnder _ -> WatchKey.Any.VARIABLES;
        };
        return server.acls().areOn() ? List.of(subject, new WatchKey.OfId(node), WatchKey.Any.ACLS) : List.of(subject);
    }

    private Answer answer(State state) {
        return switch (query) {
            case Query.ServiceInstances(String namespace, String name) ->
                worksIn(namespace, state) ? new Answer.Instances(state.instancesOf(namespace, name)) : DENIED;
            case Query.ServiceNames(String namespace) ->
                worksIn(namespace, state) ? new Answer.Services(state.serviceNamesIn(namespace)) : DENIED;
            case Query.Namespaces _ ->
                new Answer.Namespaces(state.namespaces().rows().keySet().stream()
                        .filter(namespace -> worksIn(namespace, state))
                        .toList());
            case Query.VariableAt at -> variable(at, state);
            case Query.VariablesUnder under -> {
                Acl acl = aclOf(under.reader(), state);
                yield new Answer.Variables(state.variablesUnder(under.namespace(), under.prefix())
                        .filter(variable ->
                                acl.allowsVariable(variable.namespace(), variable.path(), VariableRight.LIST))
                        .map(QueryWatch::withoutLock)
                        .toList());
            }
        };
    }

    private Answer variable(Query.VariableAt at, State state) {
        if (!aclOf(at.reader(), state).allowsVariable(at.namespace(), at.path(), VariableRight.READ)) return DENIED;
        try {
            return new Answer.MaybeVariable(server.variables()
                    .read(state, new VariableKey(at.namespace(), at.path()))
                    .map(found -> new Variable(withoutLock(found.metadata()), found.items()))
                    .orElse(null));
        } catch (Refusal keyIsGone) {
            return new Answer.Withheld(keyIsGone.reason());
        }
    }

    /** A lock's ID is its holder's secret, and no template shows it. */
    private static VariableMetadata withoutLock(VariableMetadata metadata) {
        return metadata.withLock(null);
    }

    private boolean worksIn(String namespace, State state) {
        return !server.acls().areOn()
                || running(state)
                        .anyMatch(allocation -> allocation.job().namespace().equals(namespace));
    }

    private Acl aclOf(Query.Reader reader, State state) {
        if (!server.acls().areOn()) return Acl.MANAGEMENT;
        return running(state)
                .filter(allocation -> allocation.jobKey().equals(reader.job())
                        && allocation.taskGroup().equals(reader.group())
                        && allocation.group().task(reader.task()).isPresent())
                .findFirst()
                .map(allocation -> server.acls().of(Identities.claimsOf(allocation, reader.task()), state))
                .orElse(Acl.NOTHING);
    }

    private Stream<Allocation> running(State state) {
        return state.allocationsOn(node).stream()
                .filter(allocation -> !allocation.clientStatus().hasEnded());
    }
}
