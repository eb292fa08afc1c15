package dev.caravan.node.secret;

import static java.util.Objects.requireNonNull;

import dev.caravan.integrations.vault.VaultQuery;
import dev.caravan.integrations.vault.VaultSecret;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.job.Secret;
import dev.caravan.model.session.Answer;
import dev.caravan.model.session.Query;
import dev.caravan.node.environment.Environment;
import dev.caravan.node.session.Watches;
import dev.caravan.node.template.Source;
import dev.caravan.node.vault.TaskVault;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Fetches what a task's {@code secret} blocks name.
 *
 * @param vault null if the task has no {@code vault} block
 * @param waitingFor is told of each secret that cannot be had yet
 */
public record Secrets(
        Query.Reader reader,
        Environment environment,
        Watches watches,
        @Nullable TaskVault vault,
        SecretPlugins plugins,
        Consumer<String> waitingFor) {

    /** Waits until every secret exists, and returns the items keyed {@code secret.NAME.ITEM}. */
    public Map<String, String> await(List<Secret> secrets) throws InterruptedException, SecretFailure {
        var items = new HashMap<String, String>();
        for (Secret secret : secrets) {
            String path = environment.fill(secret.path());
            Map<?, ?> found = switch (secret.provider()) {
                case "nomad" -> fromVariable(secret, path);
                case "vault" -> fromVault(secret, path);
                default -> fromPlugin(secret, path);
            };
            found.forEach((key, value) -> items.put("secret." + secret.name() + "." + key, textOf(value)));
        }
        return items;
    }

    private static String textOf(@Nullable Object value) {
        if (value == null) return "";
        return value instanceof String text ? text : JsonCodec.writeString(value);
    }

    private Map<String, String> fromVariable(Secret secret, String path) throws InterruptedException {
        Object namespace =
                secret.config().getOrDefault("namespace", reader.job().namespace());
        var query = new Query.VariableAt(environment.fill(String.valueOf(namespace)), path, reader);
        var changed = new Semaphore(0);
        Runnable subscriber = changed::release;
        try {
            while (true) {
                Answer answer = watches.subscribe(query, subscriber);
                if (answer instanceof Answer.Withheld(String reason))
                    waitingFor.accept("variable " + path + ": " + reason);
                if (answer instanceof Answer.MaybeVariable(var variable)) {
                    if (variable != null) return variable.items();
                    waitingFor.accept("variable " + path);
                }
                changed.acquire();
            }
        } finally {
            watches.unsubscribe(query, subscriber);
        }
    }

    private Map<?, ?> fromVault(Secret secret, String path) throws InterruptedException, SecretFailure {
        Map<String, Object> data = read(secret, new VaultQuery.Read(path)).data();
        Object engine = secret.config().get("engine");
        if ("kv_v1".equals(engine)) return data;
        if (data.get("data") instanceof Map<?, ?> items && data.containsKey("metadata")) return items;
        if (engine == null) return data;
        throw new SecretFailure(secret, path + " is not in a KV version 2 engine; set engine = \"kv_v1\"");
    }

    private VaultSecret read(Secret secret, VaultQuery query) throws InterruptedException, SecretFailure {
        Source<VaultSecret> source =
                requireNonNull(vault, "validation asks for a vault block").source(query);
        var changed = new Semaphore(0);
        Runnable subscriber = changed::release;
        try {
            while (true) {
                changed.drainPermits();
                switch (source.subscribe(subscriber)) {
                    case Source.Found<VaultSecret> found -> {
                        return found.value();
                    }
                    case Source.Failed<VaultSecret> failed -> throw new SecretFailure(secret, failed.reason());
                    case Source.Missing<VaultSecret> missing -> waitingFor.accept(missing.description());
                    case Source.Pending<VaultSecret> _ -> {}
                }
                changed.acquire();
            }
        } finally {
            source.unsubscribe(subscriber);
        }
    }

    private Map<String, Object> fromPlugin(Secret secret, String path) throws InterruptedException, SecretFailure {
        var variables = new HashMap<String, String>();
        secret.env().forEach((name, value) -> variables.put(name, environment.fill(value)));
        // Last, so that a plugin can trust them to say who asks.
        variables.put("NOMAD_NAMESPACE", reader.job().namespace());
        variables.put("NOMAD_JOB_ID", reader.job().id());
        try {
            return plugins.fetch(secret.provider(), path, variables);
        } catch (IOException e) {
            throw new SecretFailure(secret, String.valueOf(e.getMessage()));
        }
    }
}
