package dev.caravan.model.validation;

/**
 * One error or warning.
 *
 * @param path the components that lead to the field, such as {@code taskGroups[0].volumes[data].source}; empty for the
 *     job as a whole
 * @param message names the place in the words of the job file, and then the problem
 */
public record Problem(String path, String message) {}
