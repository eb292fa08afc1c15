package dev.caravan.model.diff;

import java.util.List;

/** A block, a list or a free-form map that changed. */
public record ObjectDiff(Change type, String name, List<FieldDiff> fields, List<ObjectDiff> objects) {}
