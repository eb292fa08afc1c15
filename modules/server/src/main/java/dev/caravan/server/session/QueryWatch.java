package dev.caravan.server.session;

import dev.caravan.model.session.Answer;
import dev.caravan.model.session.Query;
import dev.caravan.model.session.ServerMessage;
import dev.caravan.model.variable.VariableKey;
import dev.caravan.server.Server;
import dev.caravan.server.watch.WatchKey;
import dev.caravan.state.State;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** Answers a node's query, and again whenever the answer changes, until its thread is interrupted. */
record QueryWatch(Server server, Query query, Consumer<ServerMessage> send) implements Runnable {
    private static final Duration LONGEST_WAIT = Duration.ofHours(1);

    @Override
    public void run() {
        Answer sent = answer(server.state());
        send.accept(new ServerMessage.Answered(query, sent));
        try {
            while (!Thread.currentThread().isInterrupted()) {
                Answer last = sent;
                sent = answer(server.watches()
                        .await(List.of(key()), state -> !answer(state).equals(last), LONGEST_WAIT));
                if (!sent.equals(last)) send.accept(new ServerMessage.Answered(query, sent));
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private WatchKey key() {
        return switch (query) {
            case Query.ServiceInstances(String namespace, String name) -> new WatchKey.OfService(namespace, name);
            case Query.ServiceNames _ -> WatchKey.Any.SERVICES;
            case Query.VariableAt(String namespace, String path) ->
                new WatchKey.OfVariable(new VariableKey(namespace, path));
            case Query.VariablesUnder _ -> WatchKey.Any.VARIABLES;
        };
    }

    private Answer answer(State state) {
        return switch (query) {
            case Query.ServiceInstances(String namespace, String name) ->
                new Answer.Instances(state.instancesOf(namespace, name));
            case Query.ServiceNames(String namespace) -> new Answer.Services(state.serviceNamesIn(namespace));
            case Query.VariableAt(String namespace, String path) ->
                new Answer.MaybeVariable(server.variables()
                        .read(state, new VariableKey(namespace, path))
                        .orElse(null));
            case Query.VariablesUnder(String namespace, String prefix) ->
                new Answer.Variables(state.variablesUnder(namespace, prefix).toList());
        };
    }
}
