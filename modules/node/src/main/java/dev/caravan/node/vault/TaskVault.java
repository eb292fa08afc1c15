package dev.caravan.node.vault;

import dev.caravan.integrations.http.Retry;
import dev.caravan.integrations.vault.VaultQuery;
import dev.caravan.integrations.vault.VaultSecret;
import dev.caravan.model.metrics.Reading;
import dev.caravan.node.template.Source;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one task's templates and {@code secret} blocks read from Vault with its token. Safe for any thread. */
public final class TaskVault {
    /** Once something is found it stays, however long Vault is away. */
    private record Subscription(TaskVault vault, VaultQuery query) implements Source<VaultSecret> {
        @Override
        public Reading<VaultSecret> subscribe(Runnable onChange) {
            return vault.subscribe(query, onChange);
        }

        @Override
        public void unsubscribe(Runnable onChange) {
            vault.unsubscribe(query, onChange);
        }
    }

    private final TaskToken token;
    private final Retry retry;
    private final LeaseFile file;
    private final Map<VaultQuery, SecretWatch> watches = new HashMap<>();
    private final Map<VaultQuery, Fetched> latest = new LinkedHashMap<>();

    /** From before the agent restarted, and not asked for yet. Null until the file is read. */
    private @Nullable Map<VaultQuery, Fetched> inherited;

    public TaskVault(TaskToken token, Retry retry) {
        this.token = token;
        this.retry = retry;
        file = new LeaseFile(token);
        token.whenReplaced(this::tokenReplaced);
    }

    public TaskToken token() {
        return token;
    }

    public Source<VaultSecret> source(VaultQuery query) {
        return new Subscription(this, query);
    }

    private synchronized Source.Reading<VaultSecret> subscribe(VaultQuery query, Runnable subscriber) {
        SecretWatch watch = watches.get(query);
        if (watch == null) {
            watch = new SecretWatch(query, token, retry, this::keep);
            watches.put(query, watch);
            watch.start(inherited().remove(query));
        }
        watch.subscribers().add(subscriber);
        return watch.reading();
    }

    private synchronized void unsubscribe(VaultQuery query, Runnable subscriber) {
        SecretWatch watch = watches.get(query);
        if (watch == null
                || !watch.subscribers().remove(subscriber)
                || !watch.subscribers().isEmpty()) return;
        watches.remove(query);
        watch.stop();
    }

    /** The token, and every text in the last answer to each query. */
    public synchronized List<String> secretTexts() {
        return Stream.concat(
                        Stream.of(token.secret()),
                        latest.values().stream().flatMap(fetched -> textsIn(fetched.secret())))
                .toList();
    }

    private static Stream<String> textsIn(@Nullable Object tree) {
        return switch (tree) {
            case String text -> Stream.of(text);
            case Map<?, ?> map -> map.values().stream().flatMap(TaskVault::textsIn);
            case List<?> list -> list.stream().flatMap(TaskVault::textsIn);
            case VaultSecret secret -> Stream.concat(textsIn(secret.data()), textsIn(secret.auth()));
            case VaultSecret.Auth auth -> Stream.of(auth.clientToken());
            case null, default -> Stream.empty();
        };
    }

    private Map<VaultQuery, Fetched> inherited() {
        if (inherited == null) {
            inherited = new LinkedHashMap<>();
            for (Fetched fetched : file.read()) inherited.put(fetched.query(), fetched);
        }
        return inherited;
    }

    private synchronized void keep(Fetched fetched) {
        latest.put(fetched.query(), fetched);
        if (fetched.isUnique()) store();
    }

    private synchronized void tokenReplaced() {
        latest.values().removeIf(fetched -> fetched.secret().isLeased());
        if (inherited != null)
            inherited.values().removeIf(fetched -> fetched.secret().isLeased());
        watches.values().forEach(SecretWatch::tokenReplaced);
        if (latest.values().stream().anyMatch(Fetched::isUnique)) store();
    }

    private void store() {
        file.write(Stream.concat(
                        inherited().values().stream(),
                        latest.values().stream()
                                .filter(fetched -> fetched.isUnique() && watches.containsKey(fetched.query())))
                .toList());
    }
}
