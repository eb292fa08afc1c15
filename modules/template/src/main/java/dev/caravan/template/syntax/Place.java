package dev.caravan.template.syntax;

import dev.caravan.template.value.TemplateException;

/** A line and a column, counting from 1. */
public record Place(int line, int column) {
    public TemplateException failure(String template, String cause) {
        return new TemplateException("template: " + template + ":" + line + ":" + column + ": " + cause);
    }
}
