package dev.caravan.jobspec;

import dev.caravan.model.Durations;
import dev.caravan.model.codec.Component;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.codec.RecordShape;
import dev.caravan.model.codec.ValueType;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Scaling;
import dev.caravan.model.schema.Defaults;
import dev.caravan.model.schema.HclNames;
import dev.caravan.model.schema.Label;
import dev.caravan.model.schema.NotInHcl;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Writes a job as a job file, from the model's components. */
final class HclWriter {
    private final StringBuilder out = new StringBuilder();

    private HclWriter() {}

    static String write(Job job) {
        HclWriter writer = new HclWriter();
        writer.block("job", job);
        return writer.out.toString();
    }

    private void block(String name, Object record) {
        RecordShape shape = RecordShape.of(record.getClass());
        Component label = HclNames.labelOf(shape);
        out.append(name);
        if (label != null) {
            out.append(' ').append(literal(label.get(record)));
        } else if (record instanceof Scaling scaling && scaling.type().startsWith("vertical_")) {
            out.append(' ').append(scaling.type().replace("vertical_", ""));
        }
        out.append(" {\n");
        for (Component component : shape.components()) {
            Object value = component.get(record);
            if (!component.has(Label.class)
                    && !component.has(NotInHcl.class)
                    && !Defaults.isLeftOut(component.type(), value)) {
                member(HclNames.of(component), component.type(), value);
            }
        }
        out.append("}\n");
    }

    private void member(String name, ValueType type, Object value) {
        if (HclNames.isRepeatedBlock(type)) {
            (value instanceof Map<?, ?> map ? map.values() : (List<?>) value).forEach(inner -> block(name, inner));
        } else if (value instanceof Record inner) {
            block(name, inner);
        } else if (value instanceof Map<?, ?> entries) {
            out.append(name).append(" {\n");
            entries.forEach((key, held) ->
                    out.append(key).append(" = ").append(literal(held)).append('\n'));
            out.append("}\n");
        } else {
            out.append(name).append(" = ").append(literal(value)).append('\n');
        }
    }

    private static String literal(Object value) {
        String json = JsonCodec.writeString(value instanceof Duration duration ? Durations.format(duration) : value);
        return json.replace("${", "$${").replace("%{", "%%{");
    }
}
