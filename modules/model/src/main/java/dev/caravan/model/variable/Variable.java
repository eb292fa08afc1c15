package dev.caravan.model.variable;

import dev.caravan.model.codec.Inline;
import java.util.Map;

/** A variable in the clear, as a user or a task sees it. It is never stored in this form. */
public record Variable(@Inline VariableMetadata metadata, Map<String, String> items) {}
