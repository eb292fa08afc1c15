package dev.caravan.template;

/** What {@code .key} gives if the map has no such key. */
public enum MissingKey {
    /** Nil, which prints as {@code <no value>}. */
    NO_VALUE,
    /** The zero value of the map's entries, such as an empty string. */
    ZERO,
    ERROR
}
