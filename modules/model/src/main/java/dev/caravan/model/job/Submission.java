package dev.caravan.model.job;

import java.util.Map;

/**
 * The text that a version of a job was made from.
 *
 * @param format {@code hcl2} or {@code json}
 * @param variableFlags the variables that were given one by one, in flags or the environment
 * @param variables the content of the variable files
 */
public record Submission(String source, String format, Map<String, String> variableFlags, String variables) {}
