package dev.caravan.api.http;

import dev.caravan.acl.Acl;
import dev.caravan.acl.Capability;
import dev.caravan.acl.ClusterRight;
import dev.caravan.model.codec.WireNames;
import dev.caravan.model.namespace.Namespace;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Who may use a route. */
@FunctionalInterface
public interface Permission {
    /** No token is even looked at. */
    Permission ANYONE = named("no token", _ -> true);

    /** Any good token, or none: for a route whose handler shows only what its caller may see. */
    Permission ANY_CALLER = named(
            "any caller, who sees only what their token allows",
            request -> request.authenticate().isPresent());

    Permission MANAGEMENT = named("a management token", request -> request.acl().isManagement());
    Permission NODE_READ = of(ClusterRight.NODE_READ);
    Permission NODE_WRITE = of(ClusterRight.NODE_WRITE);
    Permission AGENT_READ = of(ClusterRight.AGENT_READ);
    Permission AGENT_WRITE = of(ClusterRight.AGENT_WRITE);
    Permission OPERATOR_READ = of(ClusterRight.OPERATOR_READ);
    Permission OPERATOR_WRITE = of(ClusterRight.OPERATOR_WRITE);

    boolean allows(Request request);

    /** What it takes, for the API's description. Empty for a rule that is a route's own. */
    default String describe() {
        return "";
    }

    /** Whether a list may hold the rows of a namespace: see {@link Request#covers}. */
    default boolean shows(Acl acl, String namespace) {
        return acl.isManagement();
    }

    default Permission or(Permission other) {
        return of(
                () -> joined(describe(), " or ", other.describe()),
                request -> allows(request) || other.allows(request),
                (acl, namespace) -> shows(acl, namespace) || other.shows(acl, namespace));
    }

    default Permission and(Permission other) {
        return of(
                () -> joined(describe(), " and ", other.describe()),
                request -> allows(request) && other.allows(request),
                (acl, namespace) -> shows(acl, namespace) && other.shows(acl, namespace));
    }

    static Permission of(ClusterRight right) {
        return named(
                () -> WireNames.of(right).replaceFirst("-", ":"),
                request -> request.acl().allows(right));
    }

    /** Any one of the capabilities, in the namespace that the query names. */
    static Permission inNamespace(Capability... anyOf) {
        return inNamespaceOf(request -> Optional.of(request.namespace()), anyOf);
    }

    /**
     * Any one of the capabilities, in the namespace of what the body or an ID names. That there is no such thing is told
     * only to those who could have had it in some namespace.
     */
    static Permission inNamespaceOf(Function<Request, Optional<String>> namespace, Capability... anyOf) {
        return named(
                () -> Stream.of(anyOf)
                        .map(each -> "namespace:" + WireNames.of(each))
                        .collect(Collectors.joining(" or ")),
                request -> {
                    Acl acl = request.acl();
                    if (acl.isManagement()) return true;
                    if (Stream.of(anyOf).noneMatch(acl::allowsInSomeNamespace)) return false;
                    return namespace
                            .apply(request)
                            .map(name -> allowsAny(acl, name, anyOf))
                            .orElse(true);
                });
    }

    /** For a list, which with {@code namespace=*} holds the namespaces where the caller has one of the capabilities. */
    static Permission listing(Capability... anyOf) {
        return showing(
                inNamespaceOf(
                        request -> Optional.of(request.namespace()).filter(name -> !name.equals(Namespace.ALL)), anyOf),
                anyOf);
    }

    /** For a list that one permission opens, and whose rows each need one of the capabilities in their namespace. */
    static Permission showing(Permission toAsk, Capability... anyOf) {
        return of(toAsk::describe, toAsk, (acl, namespace) -> allowsAny(acl, namespace, anyOf));
    }

    private static Permission named(String words, Permission rule) {
        return named(() -> words, rule);
    }

    private static Permission named(Supplier<String> words, Permission rule) {
        return of(words, rule, rule::shows);
    }

    private static String joined(String one, String conjunction, String other) {
        return one.isEmpty() || other.isEmpty() ? "" : "(" + one + ")" + conjunction + "(" + other + ")";
    }

    private static Permission of(Supplier<String> words, Permission toAsk, BiPredicate<Acl, String> toShow) {
        return new Permission() {
            @Override
            public String describe() {
                return words.get();
            }

            @Override
            public boolean allows(Request request) {
                return toAsk.allows(request);
            }

            @Override
            public boolean shows(Acl acl, String namespace) {
                return toShow.test(acl, namespace);
            }
        };
    }

    private static boolean allowsAny(Acl acl, String namespace, Capability[] capabilities) {
        for (Capability capability : capabilities) {
            if (acl.allows(namespace, capability)) return true;
        }
        return false;
    }
}
