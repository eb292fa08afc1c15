package dev.caravan.node.template;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.model.service.ServiceRegistration;
import dev.caravan.model.service.ServiceStub;
import dev.caravan.model.session.Answer;
import dev.caravan.model.session.Query;
import dev.caravan.model.variable.Variable;
import dev.caravan.template.value.Arguments;
import dev.caravan.template.value.TemplateException;
import dev.caravan.template.value.TemplateFunction;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The template functions that read services and variables. */
final class ClusterFunctions {
    /** {@code [TAG.]NAME[@REGION]} */
    private static final Pattern SERVICE = Pattern.compile("(?:(.+)\\.)?([\\w-]+)(?:@[\\w.-]+)?");

    /** {@code PATH[@NAMESPACE[.REGION]]} */
    private static final Pattern VARIABLE = Pattern.compile("/*([\\w~/-]*?)/*(?:@([\\w*-]+)(?:\\.[\\w-]+)?)?");

    private final Query.Reader reader;
    private final String namespace;
    private final Dependencies dependencies;

    ClusterFunctions(Query.Reader reader, Dependencies dependencies) {
        this.reader = reader;
        this.namespace = reader.job().namespace();
        this.dependencies = dependencies;
    }

    Map<String, TemplateFunction> all() {
        return Map.of(
                "nomadService",
                TemplateFunction.between(1, 3, arguments -> service(arguments, _ -> true)),
                "nomadServiceHealthy",
                TemplateFunction.between(1, 3, arguments -> service(arguments, ServiceRegistration::isPassing)),
                "nomadServices",
                TemplateFunction.between(0, 1, _ -> services()),
                "nomadVar",
                TemplateFunction.of(1, arguments -> variable(arguments.string(0))),
                "nomadVarExists",
                TemplateFunction.of(1, arguments -> exists(arguments.string(0))),
                "nomadVarList",
                TemplateFunction.between(0, 1, arguments -> variables(arguments, false)),
                "nomadVarListSafe",
                TemplateFunction.between(0, 1, arguments -> variables(arguments, true)));
    }

    private List<Object> service(Arguments arguments, Predicate<ServiceRegistration> counts) {
        if (arguments.size() == 2) throw new TemplateException("it takes a name, or a count, a key and a name");
        Matcher wanted = match(SERVICE, arguments.string(arguments.size() - 1));
        Answer.Instances answer =
                dependencies.ask(new Query.ServiceInstances(namespace, wanted.group(2)), Answer.Instances.class);
        List<ServiceRegistration> instances = answer == null
                ? List.of()
                : answer.instances().stream().filter(counts).toList();
        String tag = wanted.group(1);
        if (tag != null)
            instances = instances.stream()
                    .filter(instance -> instance.tags().contains(tag))
                    .toList();
        if (arguments.size() == 3)
            instances = ServiceRegistration.choose(instances, Math.max(0, arguments.count(0)), arguments.string(1));
        // A fixed order, or a file would change while the service did not.
        return instances.stream()
                .sorted(Comparator.comparing(ServiceRegistration::id))
                .map(Views::instance)
                .toList();
    }

    private List<Object> services() {
        Answer.Services answer = dependencies.ask(new Query.ServiceNames(namespace), Answer.Services.class);
        if (answer == null) return List.of();
        return answer.services().stream()
                .sorted(Comparator.comparing(ServiceStub::serviceName))
                .map(Views::service)
                .toList();
    }

    private @Nullable Object variable(String reference) {
        Query.VariableAt query = variableAt(reference);
        Answer.MaybeVariable answer = dependencies.ask(query, Answer.MaybeVariable.class);
        if (answer == null) return null;
        Variable variable = answer.variable();
        if (variable != null) return Views.items(variable);
        dependencies.lack("nomad.var.block(" + query.path() + "@" + query.namespace() + ")");
        return null;
    }

    private boolean exists(String reference) {
        Answer.MaybeVariable answer = dependencies.ask(variableAt(reference), Answer.MaybeVariable.class);
        return answer != null && answer.variable() != null;
    }

    /** The safe form holds the template back while there are none. */
    private List<Object> variables(Arguments arguments, boolean safe) {
        Matcher wanted = match(VARIABLE, arguments.size() == 0 ? "" : arguments.string(0));
        var query = new Query.VariablesUnder(requireNonNullElse(wanted.group(2), namespace), wanted.group(1), reader);
        Answer.Variables answer = dependencies.ask(query, Answer.Variables.class);
        if (answer == null) return List.of();
        if (safe && answer.variables().isEmpty())
            dependencies.lack("nomad.var.list(" + query.prefix() + "@" + query.namespace() + ")");
        return answer.variables().stream().map(Views::metadata).toList();
    }

    private Query.VariableAt variableAt(String reference) {
        Matcher wanted = match(VARIABLE, reference);
        if (wanted.group(1).isEmpty()) throw new TemplateException("the variable's path is empty");
        return new Query.VariableAt(requireNonNullElse(wanted.group(2), namespace), wanted.group(1), reader);
    }

    private static Matcher match(Pattern form, String text) {
        Matcher matcher = form.matcher(text.strip());
        if (!matcher.matches()) throw new TemplateException("invalid format: \"" + text + "\"");
        return matcher;
    }
}
