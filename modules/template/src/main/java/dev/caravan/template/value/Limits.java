package dev.caravan.template.value;

/** The bounds on one rendering. {@code docs/template-functions.md} states them for users. */
public final class Limits {
    public static final int TEXT_CHARS = 32 << 20;
    public static final int ELEMENTS = 1_000_000;
    /** How deeply actions, parentheses and values may nest. */
    public static final int NESTING = 100;
    /** How deep rendering may go, counting template calls and the actions around them. */
    public static final int RENDER_DEPTH = 400;

    public static final long STEPS = 20_000_000;
    /** Making this many characters counts as one step. */
    public static final int CHARS_PER_STEP = 32;

    private Limits() {}

    public static void checkText(long chars) {
        if (chars > TEXT_CHARS)
            throw new TemplateException("the text is over the limit of " + (TEXT_CHARS >> 20) + " MiB");
    }

    public static void checkElements(long count) {
        if (count > ELEMENTS) throw new TemplateException("the list is over the limit of " + ELEMENTS + " elements");
    }

    public static void checkNesting(int depth) {
        if (depth > NESTING)
            throw new TemplateException("the value is nested over the limit of " + NESTING + " levels");
    }
}
