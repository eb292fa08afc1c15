package dev.caravan.jobspec;

import dev.caravan.model.codec.Component;
import dev.caravan.model.codec.RecordShape;
import dev.caravan.model.codec.ValueType;
import dev.caravan.model.codec.ValueType.Kind;
import dev.caravan.model.codec.WireNames;
import dev.caravan.model.job.Job;
import dev.caravan.model.schema.Default;
import dev.caravan.model.schema.HclNames;
import dev.caravan.model.schema.Label;
import dev.caravan.model.schema.NotInHcl;
import dev.caravan.model.schema.OneOf;
import dev.caravan.model.schema.Range;
import dev.caravan.model.schema.ReplacesAllocation;
import dev.caravan.model.schema.Required;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Writes {@code docs/job-reference.md} from the records of the job model and their Javadoc. */
final class JobReference {
    private static final Path SOURCES = Path.of("../model/src/main/java");
    private static final String INTRODUCTION = """
            # Job reference

            Every block and field of a job file. [Job files](job-files.md) covers variables, shorthands and errors.

            A change to a field marked **replaces** replaces running allocations, and so does any change inside a block
            that is marked. Every other change is made in place. The JSON column gives the name in the API, where a
            duration is a number of nanoseconds.

            This page is generated from the records in `dev.caravan.model.job`. After changing them, run:

                ./mvnw -Dquick -pl modules/jobspec -am test -Dtest=JobReferenceTest -Dupdate
            """;

    private final Map<Class<?>, String> titles = new LinkedHashMap<>();

    private JobReference() {}

    static String generate() throws IOException {
        JobReference reference = new JobReference();
        reference.discover(Job.class, "job", "");
        StringBuilder page = new StringBuilder(INTRODUCTION);
        for (Class<?> block : reference.titles.keySet()) {
            page.append(reference.section(block));
        }
        return page.toString();
    }

    private void discover(Class<?> block, String name, String parent) {
        if (titles.containsKey(block)) {
            return;
        }
        titles.put(block, titles.containsValue(name) ? name + " in " + parent : name);
        for (Component component : RecordShape.of(block).components()) {
            blockOf(component.type()).ifPresent(inner -> discover(inner, HclNames.of(component), name));
        }
    }

    private static Optional<Class<?>> blockOf(ValueType type) {
        ValueType single = type.isCollection() ? type.element() : type;
        return single.kind() == Kind.RECORD ? Optional.of(single.javaType()) : Optional.empty();
    }

    private String section(Class<?> block) throws IOException {
        Map<String, String> javadoc = javadoc(block);
        List<String> rows = new ArrayList<>();
        for (Component component : RecordShape.of(block).components()) {
            if (!component.has(NotInHcl.class)) {
                Default fallback = component.annotation(Default.class);
                boolean shown = fallback != null && !fallback.value().equals(Default.BLOCK);
                rows.add("| %s | %s | %s | `%s` | %s |\n"
                        .formatted(
                                component.has(Label.class) ? "(label)" : "`" + HclNames.of(component) + "`",
                                describe(component.type()),
                                shown ? "`" + fallback.value() + "`" : "",
                                component.jsonName(),
                                notes(component, javadoc.getOrDefault(component.name(), ""))));
            }
        }
        String table = "\n| Field | Type | Default | JSON | Notes |\n|---|---|---|---|---|\n" + String.join("", rows);
        return "\n## " + titles.get(block) + "\n\n" + javadoc.get("") + "\n" + (rows.isEmpty() ? "" : table);
    }

    private String describe(ValueType type) {
        Optional<String> title = blockOf(type).map(titles::get);
        if (title.isPresent()) {
            return "[%s](#%s)"
                    .formatted(
                            type.isCollection() ? "blocks" : "block",
                            title.get().replace(' ', '-'));
        }
        return switch (type.kind()) {
            case BOOLEAN -> "bool";
            case INT, LONG -> "number";
            case LIST -> "list(" + describe(type.element()) + ")";
            case MAP ->
                type.element().kind() == Kind.TREE ? "free-form block" : "map(" + describe(type.element()) + ")";
            default -> type.kind().name().toLowerCase(Locale.ROOT);
        };
    }

    private static String notes(Component component, String text) {
        List<String> notes = new ArrayList<>();
        OneOf oneOf = component.annotation(OneOf.class);
        Range range = component.annotation(Range.class);
        if (component.has(Required.class) && !component.has(Label.class)) {
            notes.add("required");
        }
        if (!text.isEmpty()) {
            notes.add(text);
        }
        if (oneOf != null) {
            notes.add("one of `" + String.join("`, `", WireNames.all(oneOf.value())) + "`");
        }
        if (range != null && (range.min() != 0 || range.max() != Long.MAX_VALUE)) {
            notes.add(range.max() == Long.MAX_VALUE ? "at least " + range.min() : range.min() + " to " + range.max());
        }
        if (component.has(ReplacesAllocation.class)) {
            notes.add("**replaces**");
        }
        return String.join("; ", notes);
    }

    /** The text of each parameter by its name, and the description under the empty name. */
    private static Map<String, String> javadoc(Class<?> record) throws IOException {
        String source =
                Files.readString(SOURCES.resolve(record.getNestHost().getName().replace('.', '/') + ".java"));
        int start = source.lastIndexOf("/**", source.indexOf("record " + record.getSimpleName() + "("));
        String comment = source.substring(start + "/**".length(), source.indexOf("*/", start))
                .replaceAll("\\n *\\*?", " ")
                .replaceAll("\\{@code ((?:[^{}]|\\{[^{}]*})*)}", "`$1`")
                .replaceAll(" +", " ");
        Map<String, String> parts = new HashMap<>();
        for (String part : comment.split("@param ", -1)) {
            int space = part.indexOf(' ');
            parts.put(part.substring(0, space), part.substring(space).strip());
        }
        return parts;
    }
}
