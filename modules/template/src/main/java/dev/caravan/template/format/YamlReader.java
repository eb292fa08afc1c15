package dev.caravan.template.format;

import dev.caravan.template.value.Dict;
import dev.caravan.template.value.Floats;
import dev.caravan.template.value.Limits;
import dev.caravan.template.value.Printer;
import dev.caravan.template.value.TemplateException;
import dev.caravan.template.value.Values;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.DocumentStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Reads the first document of a YAML text, with the plain scalars of YAML 1.1: {@code yes} is true. */
public final class YamlReader {
    private final Iterator<Event> events;
    private final Dict anchors = new Dict();

    private YamlReader(String text) {
        this.events =
                new Parse(LoadSettings.builder().build()).parseString(text).iterator();
    }

    public static @Nullable Object read(String text) {
        try {
            YamlReader reader = new YamlReader(text);
            reader.events.next();
            return reader.events.next() instanceof DocumentStartEvent ? reader.value(reader.events.next(), 0) : null;
        } catch (MarkedYamlEngineException e) {
            throw new TemplateException("the YAML is not valid"
                    + e.getProblemMark()
                            .map(mark -> " on line " + (mark.getLine() + 1))
                            .orElse(""));
        } catch (YamlEngineException e) {
            throw new TemplateException("the YAML is not valid: " + e.getMessage());
        }
    }

    /** What a scalar with no quotes stands for. */
    static @Nullable Object plain(String text) {
        return switch (text) {
            case "", "~", "null", "Null", "NULL" -> null;
            case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE" -> true;
            case "n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE" -> false;
            default -> text.startsWith("_") ? text : number(text);
        };
    }

    private static Object number(String text) {
        Optional<Object> integer = Floats.parseInteger(text).map(Object.class::cast);
        return integer.or(() -> Floats.parse(text.replace("_", ""))).orElse(text);
    }

    private @Nullable Object value(Event event, int depth) {
        Limits.checkNesting(depth);
        if (event instanceof AliasEvent alias) {
            String name = alias.getAlias().getValue();
            if (!anchors.containsKey(name)) throw new TemplateException("the YAML has no anchor named " + name);
            return anchors.get(name);
        }
        Object value = switch (event) {
            case ScalarEvent scalar ->
                scalar.isPlain() && !scalar.getTag().orElse("").endsWith(":str")
                        ? plain(scalar.getValue())
                        : scalar.getValue();
            case MappingStartEvent _ -> mapping(depth);
            default -> sequence(depth);
        };
        ((NodeEvent) event).getAnchor().ifPresent(anchor -> anchors.put(anchor.getValue(), value));
        return value;
    }

    private List<@Nullable Object> sequence(int depth) {
        List<@Nullable Object> elements = new ArrayList<>();
        for (Event event = events.next(); !(event instanceof CollectionEndEvent); event = events.next()) {
            elements.add(value(event, depth + 1));
        }
        return elements;
    }

    private Dict mapping(int depth) {
        Dict map = new Dict();
        for (Event event = events.next(); !(event instanceof CollectionEndEvent); event = events.next()) {
            String key = Printer.text(value(event, depth + 1));
            Object value = value(events.next(), depth + 1);
            if (!key.equals("<<")) {
                map.put(key, value);
                continue;
            }
            for (Object merged : Values.elements(value).reversed()) {
                if (merged instanceof Dict entries) map.putAll(entries);
            }
        }
        return map;
    }
}
