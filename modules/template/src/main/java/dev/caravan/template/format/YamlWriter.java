package dev.caravan.template.format;

import dev.caravan.template.value.Dict;
import dev.caravan.template.value.Limits;
import dev.caravan.template.value.Printer;
import dev.caravan.template.value.TemplateObject;
import dev.caravan.template.value.Values;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.StreamDataWriter;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.emitter.Emitter;
import org.snakeyaml.engine.v2.events.DocumentEndEvent;
import org.snakeyaml.engine.v2.events.DocumentStartEvent;
import org.snakeyaml.engine.v2.events.ImplicitTuple;
import org.snakeyaml.engine.v2.events.MappingEndEvent;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.events.SequenceEndEvent;
import org.snakeyaml.engine.v2.events.SequenceStartEvent;
import org.snakeyaml.engine.v2.events.StreamEndEvent;
import org.snakeyaml.engine.v2.events.StreamStartEvent;

/** Writes YAML in the style of Go's library: blocks, sorted keys, and quotes only where text would be misread. */
public final class YamlWriter {
    private final StringBuilder out = new StringBuilder();
    private final Emitter emitter = new Emitter(DumpSettings.builder().build(), new StreamDataWriter() {
        @Override
        public void write(String text) {
            write(text, 0, text.length());
        }

        @Override
        public void write(String text, int offset, int length) {
            Limits.checkText(out.append(text, offset, offset + length).length());
        }
    });

    private YamlWriter() {}

    public static String write(@Nullable Object value) {
        YamlWriter writer = new YamlWriter();
        writer.emitter.emit(new StreamStartEvent());
        writer.emitter.emit(new DocumentStartEvent(false, Optional.empty(), Map.of()));
        writer.value(value, 0);
        writer.emitter.emit(new DocumentEndEvent(false));
        writer.emitter.emit(new StreamEndEvent());
        return writer.out.toString().strip();
    }

    private void value(@Nullable Object value, int depth) {
        Limits.checkNesting(depth);
        Object plain = Values.plain(value);
        switch (plain) {
            case null -> scalar("null", ScalarStyle.PLAIN);
            case String text -> scalar(text, style(text));
            case Map<?, ?> map -> mapping(Dict.of(map), UnaryOperator.identity(), depth);
            case TemplateObject object -> mapping(Values.fields(object), name -> name.toLowerCase(Locale.ROOT), depth);
            case List<?> list -> {
                emitter.emit(new SequenceStartEvent(Optional.empty(), Optional.empty(), true, FlowStyle.BLOCK));
                list.forEach(element -> value(element, depth + 1));
                emitter.emit(new SequenceEndEvent());
            }
            default -> scalar(Printer.text(plain), ScalarStyle.PLAIN);
        }
    }

    private void mapping(Map<String, @Nullable Object> entries, UnaryOperator<String> spelling, int depth) {
        emitter.emit(new MappingStartEvent(Optional.empty(), Optional.empty(), true, FlowStyle.BLOCK));
        entries.forEach((key, member) -> {
            value(spelling.apply(key), depth + 1);
            value(member, depth + 1);
        });
        emitter.emit(new MappingEndEvent());
    }

    private static ScalarStyle style(String text) {
        if (text.contains("\n")) return ScalarStyle.LITERAL;
        boolean dateOrClock =
                text.matches("\\d{4}-\\d\\d?-\\d\\d?([Tt ]\\d.*)?|[-+]?\\d[\\d_]*(:[0-5]?\\d){1,9}(\\.\\d*)?");
        return !dateOrClock && YamlReader.plain(text) instanceof String ? ScalarStyle.PLAIN : ScalarStyle.DOUBLE_QUOTED;
    }

    private void scalar(String text, ScalarStyle style) {
        emitter.emit(new ScalarEvent(Optional.empty(), Optional.empty(), new ImplicitTuple(true, true), text, style));
    }
}
