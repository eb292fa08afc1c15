package dev.caravan.node.template;

import dev.caravan.model.job.Template;
import org.jspecify.annotations.Nullable;

/** Executes one template's text. */
final class Renderer {
    Renderer(String text, Template spec, TemplateSite site, Dependencies dependencies) {}

    byte @Nullable [] render() throws TemplateFailure {
        throw new TemplateFailure("Caravan does not render templates yet");
    }
}
