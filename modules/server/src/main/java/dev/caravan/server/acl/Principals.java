package dev.caravan.server.acl;

import dev.caravan.acl.Acl;
import dev.caravan.acl.Principal;
import dev.caravan.model.Id;
import dev.caravan.model.acl.AclPolicy;
import dev.caravan.model.acl.AclToken;
import dev.caravan.model.acl.Claims;
import dev.caravan.state.AclTables;
import dev.caravan.state.Table;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Works out what tokens and workloads may do, and remembers it for as long as no policy changes. Safe for any thread. */
final class Principals {
    private static final int MOST_REMEMBERED = 4096;

    /** Stands for every allocation of a task, since they may all do the same. */
    private static final Id ANY_ALLOCATION = new Id(0, 0);

    /** @param byKey by the set of a token's policies' names, or by a workload */
    private record Compiled(Table<String, AclPolicy> policies, Map<Object, Principal> byKey) {}

    private volatile @Nullable Compiled compiled;

    Principal of(AclToken token, AclTables acl) {
        if (token.isManagement()) return new Principal(Acl.MANAGEMENT, token, null, List.of());
        Set<String> names = new TreeSet<>(token.policies());
        for (AclToken.RoleLink link : token.roles())
            acl.roles().find(link.id()).ifPresent(role -> role.policies().forEach(policy -> names.add(policy.name())));
        Principal alike = remembered(
                acl,
                names,
                () -> new Principal.Described(
                        null,
                        null,
                        names.stream()
                                .flatMap(name -> acl.policies().find(name).stream())
                                .toList()));
        return new Principal(alike.acl(), token, null, alike.policies());
    }

    Principal of(Claims.OfWorkload workload, AclTables acl) {
        var task = new Claims.OfWorkload(
                workload.namespace(), workload.job(), workload.group(), workload.task(), ANY_ALLOCATION);
        Principal alike = remembered(
                acl,
                task,
                () -> new Principal.Described(
                        null,
                        task,
                        acl.policies()
                                .all()
                                .filter(policy -> policy.isAttachedTo(task))
                                .toList()));
        return new Principal(alike.acl(), null, workload, alike.policies());
    }

    @SuppressWarnings("ReferenceEquality") // a table is a value, and a change makes a new one
    private Principal remembered(AclTables acl, Object key, Supplier<Principal.Described> described) {
        Compiled current = compiled;
        if (current == null
                || current.policies() != acl.policies()
                || current.byKey().size() > MOST_REMEMBERED) {
            current = new Compiled(acl.policies(), new ConcurrentHashMap<>());
            compiled = current;
        }
        return current.byKey().computeIfAbsent(key, _ -> described.get().compile());
    }
}
