package dev.caravan.jobspec;

import static java.util.Objects.requireNonNull;

import dev.caravan.hcl.eval.Scope;
import dev.caravan.hcl.eval.ScopedBlock;
import dev.caravan.hcl.function.FileAccess;
import dev.caravan.hcl.source.Diagnostics;
import dev.caravan.hcl.source.Range;
import dev.caravan.hcl.source.Source;
import dev.caravan.hcl.syntax.Attribute;
import dev.caravan.hcl.syntax.Block;
import dev.caravan.hcl.syntax.Expression;
import dev.caravan.hcl.syntax.Parser;
import dev.caravan.model.FrozenMap;
import dev.caravan.model.codec.Component;
import dev.caravan.model.codec.RecordShape;
import dev.caravan.model.codec.ValueType;
import dev.caravan.model.codec.ValueType.Kind;
import dev.caravan.model.schema.HclNames;
import dev.caravan.model.schema.Label;
import dev.caravan.model.schema.NotInHcl;
import dev.caravan.model.schema.Required;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads HCL blocks into records, by the names of {@link HclNames}. A record or a collection of records is a block, a
 * map is a block or an attribute, and anything else is an attribute. After a mistake it reads on, to find the others.
 */
public final class RecordBinder {
    /** Reads what a kind of block accepts beyond its record's components. */
    record Shorthand<T>(Class<T> type, Reader<T> reader) {
        interface Reader<T> {
            T read(T record, OpenBlock rest, RecordBinder binder);
        }

        Object apply(Object record, OpenBlock rest, RecordBinder binder) {
            return type.isInstance(record) ? requireNonNull(reader.read(type.cast(record), rest, binder)) : record;
        }
    }

    /** Where two components share a name, the later takes the blocks, and a shorthand divides them. */
    private static final ClassValue<Map<String, Component>> COMPONENTS = new ClassValue<>() {
        @Override
        protected Map<String, Component> computeValue(Class<?> type) {
            Map<String, Component> byName = new LinkedHashMap<>();
            for (Component component : RecordShape.of(type).components()) {
                if (!component.has(NotInHcl.class) && !component.has(Label.class)) {
                    byName.put(HclNames.of(component), component);
                }
            }
            return byName;
        }
    };

    private final List<Shorthand<?>> shorthands;
    private final Predicate<Component> assignable;
    private final Diagnostics diagnostics;
    private final Origins origins = new Origins();

    /** The predicate tells which maps may be attributes as well as blocks. */
    RecordBinder(List<Shorthand<?>> shorthands, Predicate<Component> assignable, Diagnostics diagnostics) {
        this.assignable = assignable;
        this.shorthands = shorthands;
        this.diagnostics = diagnostics;
    }

    /**
     * Reads a whole file as one record, such as the specification of a namespace. Its expressions have the functions
     * but no variables, and read no files. What it leaves out is null or empty.
     *
     * @throws HclException with every mistake in the file
     */
    public static <T extends Record> T bind(Class<T> type, Source source) {
        Diagnostics diagnostics = new Diagnostics();
        Block file = new Block("file", source.range(0, 0), List.of(), Parser.parse(source));
        Scope scope = Scope.root(FileAccess.refused("this kind of file cannot read others"));
        T record = new RecordBinder(List.of(), _ -> true, diagnostics).bind(type, new ScopedBlock(file, scope));
        diagnostics.throwIfAny();
        return record;
    }

    /** The components that a block can set, by their names in HCL. */
    static Map<String, Component> componentsOf(Class<?> type) {
        return COMPONENTS.get(type);
    }

    Origins origins() {
        return origins;
    }

    void error(Range range, String message) {
        diagnostics.error(range, message);
    }

    <T> List<T> bindAll(Class<T> type, List<ScopedBlock> blocks) {
        return blocks.stream().map(block -> bind(type, block)).toList();
    }

    <T> T bind(Class<T> type, ScopedBlock source) {
        OpenBlock block = new OpenBlock(source, diagnostics);
        RecordShape shape = RecordShape.of(type);
        @Nullable Object[] values = new @Nullable Object[shape.components().size()];
        Map<String, Range> places = new HashMap<>();
        Component labelled = HclNames.labelOf(shape);
        if (labelled != null) {
            Optional<Block.Label> label = block.takeLabel();
            label.ifPresentOrElse(
                    given -> places.put(labelled.name(), given.range()),
                    () -> error(block.range(), "Missing label: write " + block.type() + " \"NAME\" { ... }."));
            values[labelled.index()] = label.map(Block.Label::text).orElse("");
        }
        componentsOf(type)
                .forEach((name, component) -> values[component.index()] = read(name, component, block, places));
        Object record = shape.create(values);
        for (Shorthand<?> shorthand : shorthands) {
            record = shorthand.apply(record, block, this);
        }
        block.refuseRest();
        origins.add(record, block.range(), places);
        return type.cast(record);
    }

    private @Nullable Object read(String name, Component component, OpenBlock block, Map<String, Range> places) {
        ValueType type = component.type();
        if (type.kind() == Kind.RECORD) {
            return block.takeBlock(name)
                    .map(inner -> bind(type.javaType(), inner))
                    .orElse(null);
        } else if (HclNames.isRepeatedBlock(type)) {
            List<?> records = bindAll(type.element().javaType(), block.takeBlocks(name));
            return type.kind() == Kind.MAP ? byLabel(records) : records;
        }
        boolean onlyBlock = type.kind() == Kind.MAP && !assignable.test(component);
        Optional<Attribute> attribute = onlyBlock ? Optional.empty() : block.takeAttribute(name);
        attribute.ifPresent(
                given -> places.put(component.name(), given.expression().range()));
        Optional<ScopedBlock> entries = type.kind() == Kind.MAP ? block.takeBlock(name) : Optional.empty();
        if (entries.isPresent()) {
            Range range = entries.get().block().typeRange();
            attribute.ifPresent(
                    given -> error(range, "Duplicate " + name + ": it is also set at " + given.nameRange() + "."));
            places.put(component.name(), range);
            return readEntries(type.element(), entries.get());
        }
        Required required = component.annotation(Required.class);
        if (attribute.isEmpty() && required != null && required.toParse()) {
            error(block.range(), "The argument \"" + name + "\" is required.");
        }
        return attribute
                .flatMap(given -> block.evaluate(given, value -> Values.convert(type, value)))
                .orElse(null);
    }

    private static Map<String, Object> byLabel(List<?> records) {
        Map<String, Object> byLabel = new HashMap<>();
        for (Object record : records) {
            Component label = requireNonNull(HclNames.labelOf(RecordShape.of(record.getClass())));
            byLabel.put(String.valueOf(label.get(record)), record);
        }
        return FrozenMap.copyOf(byLabel);
    }

    private Map<String, ?> readEntries(ValueType element, ScopedBlock source) {
        if (element.kind() == Kind.TREE) {
            source.block()
                    .labels()
                    .forEach(label -> error(
                            label.range(),
                            "Extraneous label for " + source.block().type() + "."));
            return FreeForm.read(source, diagnostics);
        }
        OpenBlock block = new OpenBlock(source, diagnostics);
        Map<String, Object> entries = new HashMap<>();
        for (String name : block.attributeNames()) {
            Expression expression = block.takeAttribute(name).orElseThrow().expression();
            diagnostics
                    .attempt(() -> source.scope().evaluate(expression, value -> Values.convert(element, value)))
                    .ifPresent(value -> entries.put(name, value));
        }
        block.refuseRest();
        return FrozenMap.copyOf(entries);
    }
}
