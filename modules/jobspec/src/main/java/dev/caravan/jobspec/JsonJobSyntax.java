package dev.caravan.jobspec;

import dev.caravan.hcl.source.HclException;
import dev.caravan.hcl.source.Source;
import dev.caravan.hcl.syntax.Body;
import dev.caravan.hcl.syntax.BodySchema;
import dev.caravan.hcl.syntax.BodySchema.Nested;
import dev.caravan.hcl.syntax.Expression;
import dev.caravan.hcl.syntax.JsonBody;
import dev.caravan.hcl.syntax.JsonSyntax;
import dev.caravan.model.codec.Component;
import dev.caravan.model.codec.RecordShape;
import dev.caravan.model.codec.ValueType;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Scaling;
import dev.caravan.model.job.Task;
import dev.caravan.model.schema.HclNames;
import java.util.Map;
import java.util.Optional;

/** Reads a job file in HCL's JSON syntax, {@code {"job": {"web": ...}}}, by telling it where the blocks are. */
final class JsonJobSyntax {
    private static final Nested ENTRIES = new Nested(0, BodySchema.ONLY_ATTRIBUTES);
    private static final Map<String, Nested> FILE = Map.of(
            "job",
            blockOf(Job.class),
            "variable",
            new Nested(1, new Variable()),
            "variables",
            ENTRIES,
            "locals",
            ENTRIES);

    private JsonJobSyntax() {}

    static Body parse(Source source) {
        if (JsonSyntax.parse(source) instanceof Expression.ObjectOf root
                && root.items().stream().map(JsonSyntax::nameOf).anyMatch("job"::equals)) {
            return JsonBody.read(root, name -> Optional.ofNullable(FILE.get(name)));
        }
        int brace = source.text().indexOf('{');
        throw new HclException(
                source.range(brace, brace + 1),
                "This JSON has no \"job\" block. Give -json for a job in the API's form.");
    }

    private static Nested blockOf(Class<?> type) {
        return new Nested(HclNames.labelOf(RecordShape.of(type)) == null ? 0 : 1, name -> blockIn(type, name));
    }

    private static Optional<Nested> blockIn(Class<?> owner, String name) {
        Component component = RecordBinder.componentsOf(owner).get(name);
        if (component == null) {
            return JobShorthands.blockType(name).map(JsonJobSyntax::blockOf);
        }
        ValueType type = component.type();
        if (owner == Task.class && name.equals("scaling")) {
            return Optional.of(new Nested(1, blockOf(Scaling.class).body()));
        } else if (HclNames.isRepeatedBlock(type)) {
            return Optional.of(blockOf(type.element().javaType()));
        }
        return switch (type.kind()) {
            case RECORD -> Optional.of(blockOf(type.javaType()));
            case MAP -> Optional.of(ENTRIES);
            default -> Optional.empty();
        };
    }

    private record Variable() implements BodySchema {
        @Override
        public Optional<Nested> block(String name) {
            return name.equals("validation") ? Optional.of(ENTRIES) : Optional.empty();
        }

        @Override
        public boolean isCode(String attribute) {
            return attribute.equals("type");
        }
    }
}
