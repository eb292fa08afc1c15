package dev.caravan.node.template;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.model.service.ServiceRegistration;
import dev.caravan.model.service.ServiceStub;
import dev.caravan.model.variable.Variable;
import dev.caravan.model.variable.VariableMetadata;
import dev.caravan.template.value.Printer;
import dev.caravan.template.value.Struct;
import dev.caravan.template.value.TemplateFunction;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Services and variables with the fields and methods that templates written for Nomad use. */
final class Views {
    private Views() {}

    static Object instance(ServiceRegistration instance) {
        return Struct.builder("NomadService")
                .field("ID", instance.id())
                .field("Name", instance.serviceName())
                .field("Node", instance.nodeId().toString())
                .field("Address", instance.address())
                .field("Port", (long) instance.port())
                .field("Datacenter", instance.datacenter())
                .field("Tags", tags(instance.tags()))
                .field("JobID", instance.jobId())
                .field("AllocID", instance.allocId().toString())
                .build();
    }

    static Object service(ServiceStub service) {
        return Struct.builder("NomadServicesSnippet")
                .field("Name", service.serviceName())
                .field("Tags", tags(service.tags()))
                .build();
    }

    /** A map of the items, which also leads to the rest of the variable. */
    static Object items(Variable variable) {
        var items = new TreeMap<String, Object>();
        variable.items().forEach((key, value) -> items.put(key, item(variable, key, value)));
        return Struct.builder("NomadVarItems")
                .standsFor(items)
                .whenAbsent(item(variable, "", ""))
                .getter("Keys", () -> List.copyOf(items.keySet()))
                .getter("Values", () -> List.copyOf(new TreeMap<>(variable.items()).values()))
                .getter(
                        "Tuples",
                        () -> new TreeMap<>(variable.items())
                                .entrySet().stream()
                                        .map(item -> Struct.builder("NomadVarItemsTuple")
                                                .field("K", item.getKey())
                                                .field("V", item.getValue())
                                                .build())
                                        .toList())
                .getter("ItemsMap", () -> new TreeMap<>(variable.items()))
                .getter("Metadata", () -> metadata(variable.metadata()))
                .getter("Parent", () -> whole(variable))
                .build();
    }

    static Object metadata(VariableMetadata metadata) {
        return describe("NomadVarMeta", metadata).printsAs(metadata.path()).build();
    }

    private static Object item(Variable variable, String key, String value) {
        return Struct.builder("NomadVarItem")
                .field("Key", key)
                .field("Value", value)
                .standsFor(value)
                .printsAs(value)
                .getter("Metadata", () -> metadata(variable.metadata()))
                .getter("Parent", () -> whole(variable))
                .build();
    }

    private static Object whole(Variable variable) {
        return describe("NomadVariable", variable.metadata())
                .field("Items", items(variable))
                .getter("Metadata", () -> metadata(variable.metadata()))
                .build();
    }

    private static Struct.Builder describe(String type, VariableMetadata metadata) {
        return Struct.builder(type)
                .field("Namespace", metadata.namespace())
                .field("Path", metadata.path())
                .field("CreateIndex", metadata.createIndex())
                .field("ModifyIndex", metadata.modifyIndex())
                .field("CreateTime", time(metadata.createTime()))
                .field("ModifyTime", time(metadata.modifyTime()));
    }

    /** Nanoseconds in JSON, and a date in text. */
    private static Object time(@Nullable Instant maybe) {
        Instant time = requireNonNullElse(maybe, Instant.EPOCH);
        return Struct.builder("nanoTime")
                .standsFor(ChronoUnit.NANOS.between(Instant.EPOCH, time))
                .printsAs(Printer.text(time))
                .getter("Time", () -> time)
                .build();
    }

    static Object tags(List<String> tags) {
        List<String> sorted = tags.stream().sorted().toList();
        return Struct.builder("ServiceTags")
                .standsFor(sorted)
                .method("Contains", TemplateFunction.of(1, arguments -> sorted.contains(arguments.string(0))))
                .build();
    }
}
