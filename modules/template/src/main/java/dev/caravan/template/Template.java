package dev.caravan.template;

import dev.caravan.template.function.Builtins;
import dev.caravan.template.function.Helpers;
import dev.caravan.template.sprig.Sprig;
import dev.caravan.template.syntax.Parser;
import dev.caravan.template.value.Limits;
import dev.caravan.template.value.Strings;
import dev.caravan.template.value.TemplateFunction;
import dev.caravan.text.Utf8;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A parsed Go template. It is immutable, and renders on any thread that its functions are safe for. Mistakes are thrown
 * as {@link TemplateException}, with the line, the column and the cause.
 *
 * <p>Data is made of null, strings, booleans, numbers, lists, maps with string keys, instants, durations and
 * {@link dev.caravan.template.value.TemplateObject}s.
 */
public final class Template {
    private final String name;
    private final MissingKey missingKey;
    private final Map<String, TemplateFunction> functions;
    private final Parser.Tree tree;

    private Template(Builder builder, String text) {
        this.name = builder.name;
        this.missingKey = builder.missingKey;
        this.functions = new HashMap<>(builder.functions);
        this.tree = Parser.parse(name, text, builder.left, builder.right, this::link);
    }

    public static Builder builder() {
        return new Builder();
    }

    public String render(@Nullable Object data) {
        return new Rendering(name, tree, functions, missingKey).render(data);
    }

    /** Renders as UTF-8, keeping intact any binary data that the template decoded. */
    public byte[] renderBytes(@Nullable Object data) {
        return Utf8.encode(render(data));
    }

    /** Finds a function that the text names. Only those are ever built, which keeps a short command quick. */
    private boolean link(String function) {
        if (functions.containsKey(function) || Rendering.OWN_FUNCTIONS.contains(function)) return true;
        TemplateFunction found = function.startsWith("sprig_")
                ? Sprig.find(function.substring("sprig_".length()))
                : Builtins.find(function);
        if (found == null) found = Helpers.find(function);
        if (found == null && function.equals("sockaddr")) {
            found = TemplateFunction.atLeast(
                    1, a -> AddressTemplate.evaluate("{{ " + Strings.join(" ", a.all()) + " }}"));
        }
        if (found != null) functions.put(function, found);
        return found != null;
    }

    /** The settings with which to parse. */
    public static final class Builder {
        private final Map<String, TemplateFunction> functions = new HashMap<>();
        private String name = "";
        private String left = "{{";
        private String right = "}}";
        private MissingKey missingKey = MissingKey.NO_VALUE;

        private Builder() {}

        /** What errors call the template. */
        public Builder name(String name) {
            this.name = name;
            return this;
        }

        /** An empty delimiter leaves the usual one. */
        public Builder delimiters(String left, String right) {
            this.left = left.isEmpty() ? "{{" : left;
            this.right = right.isEmpty() ? "}}" : right;
            return this;
        }

        public Builder missingKey(MissingKey missingKey) {
            this.missingKey = missingKey;
            return this;
        }

        /** Adds a function, or replaces one of the library's. */
        public Builder function(String name, TemplateFunction function) {
            functions.put(name, function);
            return this;
        }

        public Template parse(String text) {
            Limits.checkText(text.length());
            return new Template(this, text);
        }
    }
}
