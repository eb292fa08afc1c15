package dev.caravan.node.template;

import dev.caravan.model.job.Secret;
import dev.caravan.model.session.Answer;
import dev.caravan.model.session.Query;
import dev.caravan.model.variable.Variable;
import dev.caravan.node.environment.Environment;
import dev.caravan.node.session.Watches;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/** Fetches what a task's {@code secret} blocks name. */
public final class Secrets {
    private Secrets() {}

    /**
     * Waits until every secret exists, and returns the items keyed {@code secret.NAME.ITEM}.
     *
     * @param waitingFor is told the path of each that does not exist yet
     */
    public static Map<String, String> await(
            List<Secret> secrets,
            Query.Reader reader,
            Environment environment,
            Watches watches,
            Consumer<String> waitingFor)
            throws InterruptedException, TemplateFailure {
        var items = new HashMap<String, String>();
        for (Secret secret : secrets) {
            if (!secret.provider().equals("nomad")) {
                throw new TemplateFailure(
                        "secret \"%s\" has provider \"%s\", but Caravan supports only \"nomad\" so far"
                                .formatted(secret.name(), secret.provider()));
            }
            String from = String.valueOf(
                    secret.config().getOrDefault("namespace", reader.job().namespace()));
            var query = new Query.VariableAt(from, environment.fill(secret.path()), reader);
            await(query, watches, waitingFor)
                    .items()
                    .forEach((key, value) -> items.put("secret." + secret.name() + "." + key, value));
        }
        return items;
    }

    private static Variable await(Query.VariableAt query, Watches watches, Consumer<String> waitingFor)
            throws InterruptedException {
        var changed = new Semaphore(0);
        Runnable subscriber = changed::release;
        try {
            while (true) {
                Answer answer = watches.subscribe(query, subscriber);
                if (answer instanceof Answer.Withheld(String reason)) waitingFor.accept(query.path() + ": " + reason);
                if (answer instanceof Answer.MaybeVariable(var variable)) {
                    if (variable != null) return variable;
                    waitingFor.accept(query.path());
                }
                changed.acquire();
            }
        } finally {
            watches.unsubscribe(query, subscriber);
        }
    }
}
