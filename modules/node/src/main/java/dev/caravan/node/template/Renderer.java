package dev.caravan.node.template;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.node.environment.Environment;
import dev.caravan.template.MissingKey;
import dev.caravan.template.Template;
import dev.caravan.template.value.TemplateException;
import dev.caravan.template.value.TemplateFunction;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One template's text, parsed with the functions that reach the task's environment, files and cluster. */
final class Renderer {
    private static final List<String> UNSUPPORTED = List.of("plugin", "writeToFile");

    /** How a template's text is to be read. */
    record Syntax(String name, String left, String right, boolean strictKeys) {}

    private final Dependencies dependencies;
    private final Template template;

    Renderer(String text, Syntax syntax, TemplateSite site, Dependencies dependencies) throws TemplateFailure {
        this.dependencies = dependencies;
        Template.Builder builder = Template.builder()
                .name(syntax.name)
                .delimiters(syntax.left, syntax.right)
                .missingKey(syntax.strictKeys ? MissingKey.ERROR : MissingKey.ZERO);
        environmentFunctions(site.environment()).forEach(builder::function);
        new ClusterFunctions(site.reader(), dependencies).all().forEach(builder::function);
        new VaultFunctions(site, syntax.name, dependencies).all().forEach(builder::function);
        builder.function("file", TemplateFunction.ofText(name -> file(name, dependencies)));
        new ConsulFunctions(site.consul(), site.environment(), dependencies)
                .all()
                .forEach(builder::function);
        UNSUPPORTED.forEach(name -> builder.function(name, refusal("it is not supported by Caravan")));
        site.settings().deniedFunctions().forEach(name -> builder.function(name, refusal("function is disabled")));
        try {
            template = builder.parse(text);
        } catch (TemplateException e) {
            throw new TemplateFailure(e.getMessage(), e);
        }
    }

    /** Null while something that it reads is not there yet. */
    byte @Nullable [] render() throws TemplateFailure {
        dependencies.beginRendering();
        try {
            byte[] content = template.renderBytes(null);
            dependencies.checkSources();
            return dependencies.areComplete() ? content : null;
        } catch (TemplateException e) {
            dependencies.checkSources();
            // The stand-in for something missing may be what broke it.
            if (!dependencies.areComplete()) return null;
            throw new TemplateFailure(e.getMessage(), e);
        }
    }

    private static Map<String, TemplateFunction> environmentFunctions(Environment environment) {
        UnaryOperator<String> env = name -> requireNonNullElse(environment.lookUp(name), "");
        return Map.of(
                "env", TemplateFunction.ofText(env),
                "envOrDefault",
                        TemplateFunction.ofTexts(
                                (name, fallback) -> requireNonNullElse(environment.lookUp(name), fallback)),
                "mustEnv",
                        TemplateFunction.ofText(name -> {
                            if (env.apply(name).isEmpty())
                                throw new TemplateException("required environment variable " + name + " is empty");
                            return env.apply(name);
                        }));
    }

    private static String file(String name, Dependencies dependencies) {
        try {
            return name.isEmpty() ? "" : dependencies.readFile(name);
        } catch (IOException | InvalidPathException e) {
            throw new TemplateException(name + ": " + TemplateFile.describe(e));
        }
    }

    private static TemplateFunction refusal(String why) {
        return _ -> {
            throw new TemplateException(why);
        };
    }
}
