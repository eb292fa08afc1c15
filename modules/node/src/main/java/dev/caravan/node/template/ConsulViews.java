package dev.caravan.node.template;

import dev.caravan.model.codec.Document;
import dev.caravan.template.value.Struct;
import dev.caravan.template.value.Values;
import dev.caravan.text.Utf8;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Consul's answers, with the fields and methods that templates written for Nomad use. */
final class ConsulViews {
    private ConsulViews() {}

    static String value(Document pair) {
        return Utf8.decode(Base64.getDecoder().decode(pair.at("Value").text()));
    }

    /** @param key its path below the prefix that was listed */
    static Object pair(Document pair, String key) {
        Struct.Builder view = Struct.builder("KeyPair")
                .field("Path", pair.at("Key").text())
                .field("Key", key)
                .field("Value", value(pair));
        return texts(numbers(view, pair, "CreateIndex", "ModifyIndex", "LockIndex", "Flags"), pair, "Session")
                .build();
    }

    /** The worst of what an instance's checks and its node's say. */
    static String status(Document entry) {
        List<Document> checks = entry.at("Checks").items();
        if (checks.stream()
                .anyMatch(check -> check.at("CheckID").text().matches("_node_maintenance|_service_maintenance:.*")))
            return "maintenance";
        return Stream.of("critical", "warning")
                .filter(status -> checks.stream()
                        .anyMatch(check -> check.at("Status").text().equals(status)))
                .findFirst()
                .orElse("passing");
    }

    static Object instance(Document entry) {
        Document node = entry.at("Node");
        Document service = entry.at("Service");
        String address = service.at("Address").text();
        var tagged = new TreeMap<String, Object>();
        for (String name : service.at("TaggedAddresses").names()) {
            Document each = service.at("TaggedAddresses", name);
            tagged.put(
                    name,
                    numbers(texts(Struct.builder("ServiceAddress"), each, "Address"), each, "Port")
                            .build());
        }
        return Struct.builder("HealthService")
                .field("Node", node.at("Node").text())
                .field("NodeID", node.at("ID").text())
                .field("NodeAddress", node.at("Address").text())
                .field("NodeTaggedAddresses", map(node.at("TaggedAddresses")))
                .field("NodeMeta", map(node.at("Meta")))
                .field("ServiceMeta", map(service.at("Meta")))
                .field("Address", address.isEmpty() ? node.at("Address").text() : address)
                .field("ServiceTaggedAddresses", tagged)
                .field("ID", service.at("ID").text())
                .field("Name", service.at("Service").text())
                .field("Tags", Views.tags(service.at("Tags").texts()))
                .field(
                        "Checks",
                        entry.at("Checks").items().stream()
                                .map(ConsulViews::check)
                                .toList())
                .field("Status", status(entry))
                .field("Port", service.at("Port").number())
                .field(
                        "Weights",
                        numbers(Struct.builder("AgentWeights"), service.at("Weights"), "Passing", "Warning")
                                .build())
                .build();
    }

    static List<Object> services(Document tagsByName) {
        return tagsByName.names().stream()
                .<Object>map(name -> Struct.builder("CatalogSnippet")
                        .field("Name", name)
                        .field("Tags", Views.tags(tagsByName.at(name).texts()))
                        .build())
                .toList();
    }

    static Object node(Document node) {
        return texts(Struct.builder("Node"), node, "ID", "Node", "Address", "Datacenter")
                .field("TaggedAddresses", map(node.at("TaggedAddresses")))
                .field("Meta", map(node.at("Meta")))
                .build();
    }

    static Object nodeWithServices(Document found) {
        Document services = found.at("Services");
        return Struct.builder("CatalogNode")
                .field("Node", found.at("Node").value() == null ? null : node(found.at("Node")))
                .field(
                        "Services",
                        services.names().stream()
                                .map(services::at)
                                .sorted(Comparator.comparing(
                                        service -> service.at("Service").text()))
                                .map(ConsulViews::serviceOnNode)
                                .toList())
                .build();
    }

    static Object root(Document root) {
        Struct.Builder view = texts(Struct.builder("CARoot"), root, "ID", "Name", "RootCert")
                .getter("RootCertPEM", () -> root.at("RootCert").text())
                .field("Active", root.at("Active").flag());
        return numbers(view, root, "CreateIndex", "ModifyIndex").build();
    }

    static @Nullable Object leaf(Document leaf) {
        if (leaf.value() == null) return null;
        Struct.Builder view = texts(
                Struct.builder("LeafCert"), leaf, "SerialNumber", "CertPEM", "PrivateKeyPEM", "Service", "ServiceURI");
        for (String name : List.of("ValidAfter", "ValidBefore"))
            view.field(name, Instant.parse(leaf.at(name).text()));
        return numbers(view, leaf, "CreateIndex", "ModifyIndex").build();
    }

    /** A list whose elements are maps, just as Consul has them. */
    static List<@Nullable Object> plain(Document list) {
        List<@Nullable Object> elements = new ArrayList<>();
        for (Document item : list.items()) elements.add(Values.normalize(item.value()));
        return elements;
    }

    private static Object check(Document check) {
        Struct.Builder view = texts(
                        Struct.builder("HealthCheck"),
                        check,
                        "Node",
                        "CheckID",
                        "Name",
                        "Status",
                        "Notes",
                        "Output",
                        "ServiceID",
                        "ServiceName")
                .field("ServiceTags", check.at("ServiceTags").texts());
        return numbers(texts(view, check, "Type"), check, "CreateIndex", "ModifyIndex")
                .build();
    }

    private static Object serviceOnNode(Document service) {
        return texts(Struct.builder("CatalogNodeService"), service, "ID", "Service")
                .field("Tags", Views.tags(service.at("Tags").texts()))
                .field("Meta", map(service.at("Meta")))
                .field("Port", service.at("Port").number())
                .field("Address", service.at("Address").text())
                .field("EnableTagOverride", service.at("EnableTagOverride").flag())
                .build();
    }

    /** A map of texts, in which a key that is not there reads as empty. */
    private static Object map(Document map) {
        var entries = new TreeMap<String, Object>();
        map.names().forEach(name -> entries.put(name, map.at(name).text()));
        return Struct.builder("map[string]string")
                .standsFor(entries)
                .whenAbsent("")
                .build();
    }

    private static Struct.Builder texts(Struct.Builder view, Document from, String... names) {
        for (String name : names) view.field(name, from.at(name).text());
        return view;
    }

    private static Struct.Builder numbers(Struct.Builder view, Document from, String... names) {
        for (String name : names) view.field(name, from.at(name).number());
        return view;
    }
}
