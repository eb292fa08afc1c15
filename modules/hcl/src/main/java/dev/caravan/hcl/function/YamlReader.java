package dev.caravan.hcl.function;

import dev.caravan.hcl.source.Limits;
import dev.caravan.hcl.value.LimitException;
import dev.caravan.hcl.value.Mapping;
import dev.caravan.hcl.value.Numbers;
import dev.caravan.hcl.value.Sequence;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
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

/** Builds a value from YAML's events, reading plain scalars as Nomad does: {@code yes} is true, and 017 is 17. */
final class YamlReader {
    private static final String CORE_TAGS = "tag:yaml.org,2002:";

    private final Iterator<Event> events;
    private final Map<String, Value> anchors = new HashMap<>();

    private YamlReader(String text) {
        LoadSettings settings =
                LoadSettings.builder().setCodePointLimit(Limits.FILE_BYTES).build();
        this.events = new Parse(settings).parseString(text).iterator();
    }

    static Value decode(String text) {
        try {
            return new YamlReader(text).document();
        } catch (MarkedYamlEngineException e) {
            String place = e.getProblemMark()
                    .map(mark -> " on line " + (mark.getLine() + 1))
                    .orElse("");
            throw new ValueException("the YAML is not valid" + place + ": " + e.getProblem());
        } catch (YamlEngineException e) {
            throw new ValueException("the YAML is not valid: " + e.getMessage());
        }
    }

    private Value document() {
        events.next();
        if (!(events.next() instanceof DocumentStartEvent)) throw new ValueException("the YAML holds no document");
        Value value = value(events.next(), 0);
        events.next();
        if (events.next() instanceof DocumentStartEvent) throw new ValueException("the YAML holds several documents");
        return value;
    }

    private Value value(Event event, int depth) {
        if (depth >= Limits.NESTING) {
            throw new LimitException("the YAML is nested deeper than the limit of " + Limits.NESTING + " levels");
        }
        if (event instanceof AliasEvent alias) {
            Value known = anchors.get(alias.getAlias().getValue());
            if (known == null) throw new ValueException("no finished anchor is named " + alias.getAlias());
            return known;
        }
        Value value = switch (event) {
            case ScalarEvent scalar -> scalar(scalar);
            case MappingStartEvent _ -> mapping(depth);
            default -> sequence(depth);
        };
        ((NodeEvent) event).getAnchor().ifPresent(anchor -> anchors.put(anchor.getValue(), value));
        return value;
    }

    private Value sequence(int depth) {
        List<Value> elements = new ArrayList<>();
        for (Event event = events.next(); !(event instanceof CollectionEndEvent); event = events.next()) {
            elements.add(value(event, depth + 1));
        }
        return Sequence.tuple(elements);
    }

    private Value mapping(int depth) {
        Map<String, Value> attributes = new HashMap<>();
        for (Event event = events.next(); !(event instanceof CollectionEndEvent); event = events.next()) {
            boolean merge = event instanceof ScalarEvent key
                    && key.isPlain()
                    && key.getValue().equals("<<");
            String key = value(event, depth + 1).asString();
            Value value = value(events.next(), depth + 1);
            if (!merge) attributes.put(key, value);
            else if (value instanceof Sequence maps)
                maps.elements().reversed().forEach(map -> attributes.putAll(map.asMap()));
            else attributes.putAll(value.asMap());
        }
        return Mapping.object(attributes);
    }

    private static Value scalar(ScalarEvent scalar) {
        String text = scalar.getValue();
        if (scalar.getTag().isEmpty()) return scalar.isPlain() ? plain(text) : Value.of(text);
        return switch (scalar.getTag().get().replace(CORE_TAGS, "!!")) {
            case "!", "!!str", "!!binary" -> Value.of(text);
            case "!!int", "!!float" -> Value.of(plain(text).asNumber());
            case "!!bool" -> Value.of(plain(text).asBool());
            case "!!null", "!!timestamp" -> plain(text);
            default -> throw new ValueException("the tag " + scalar.getTag().get() + " is not supported");
        };
    }

    private static Value plain(String text) {
        return switch (text) {
            case "", "~", "null", "Null", "NULL" -> Value.NULL;
            case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE" -> Value.of(true);
            case "n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE" -> Value.of(false);
            default -> "+-.0123456789".indexOf(text.charAt(0)) >= 0 ? numeric(text) : Value.of(text);
        };
    }

    private static Value numeric(String text) {
        if (text.matches("0x\\p{XDigit}{1,64}|0o[0-7]{1,64}")) {
            return Value.of(new BigDecimal(new BigInteger(text.substring(2), text.charAt(1) == 'x' ? 16 : 8)));
        }
        if (text.matches("\\d{4}-\\d\\d-\\d\\d")) return Value.of(text + "T00:00:00Z");
        if (text.matches("\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d")) return Value.of(text.replace(' ', 'T') + "Z");
        return Numbers.parse(text).map(Value::of).orElseGet(() -> Value.of(text));
    }
}
