package dev.caravan.node.template;

/** Why a template or a secret cannot be had, in words for the job's author. */
public final class TemplateFailure extends Exception {
    TemplateFailure(String message) {
        super(message);
    }

    TemplateFailure(String message, Throwable cause) {
        super(message, cause);
    }
}
