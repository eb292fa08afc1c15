package dev.caravan.hcl.value;

import dev.caravan.hcl.source.Spelling;

/** Takes an element out of a collection. */
public final class Indexing {
    private Indexing() {}

    public static Value element(Value collection, Value key) {
        if (collection instanceof Mapping mapping) {
            String name = key.asString();
            Value found = mapping.entries().get(name);
            if (found != null) return found;
            throw new ValueException("it has nothing named \"" + name + "\"" + advice(name, mapping));
        }
        if (collection instanceof Sequence sequence && sequence.kind() != Sequence.Kind.SET) {
            int index = key.asInt();
            int size = sequence.elements().size();
            if (index >= 0 && index < size) return sequence.elements().get(index);
            throw new ValueException("index " + index + " is out of range, as its length is " + size);
        }
        throw new ValueException(collection.describe() + " has no attributes or indexes");
    }

    /** A failed look-up is routine under {@code try}, so a large map is not searched for a likely spelling. */
    private static String advice(String name, Mapping mapping) {
        String advice = mapping.entries().size() > 200
                ? ""
                : Spelling.didYouMean(name, mapping.entries().keySet());
        return advice.isEmpty() ? "" : "." + advice;
    }
}
