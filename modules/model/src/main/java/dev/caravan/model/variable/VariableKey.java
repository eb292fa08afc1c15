package dev.caravan.model.variable;

public record VariableKey(String namespace, String path) implements Comparable<VariableKey> {
    @Override
    public int compareTo(VariableKey other) {
        int order = namespace.compareTo(other.namespace);
        return order != 0 ? order : path.compareTo(other.path);
    }
}
