package dev.caravan.template;

import static java.util.Objects.requireNonNull;

import dev.caravan.template.function.Builtins;
import dev.caravan.template.function.Scratch;
import dev.caravan.template.syntax.Node;
import dev.caravan.template.syntax.Parser;
import dev.caravan.template.syntax.Place;
import dev.caravan.template.value.Arguments;
import dev.caravan.template.value.Dict;
import dev.caravan.template.value.Limits;
import dev.caravan.template.value.Printer;
import dev.caravan.template.value.TemplateException;
import dev.caravan.template.value.TemplateFunction;
import dev.caravan.template.value.TemplateObject;
import dev.caravan.template.value.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One run of a template. */
final class Rendering {
    /** The functions that need the rendering itself, or their arguments unevaluated. */
    static final Set<String> OWN_FUNCTIONS = Set.of("and", "or", "scratch", "executeTemplate");

    private final String name;
    private final Parser.Tree tree;
    private final Map<String, TemplateFunction> functions;
    private final MissingKey missingKey;
    private final StringBuilder out = new StringBuilder();
    private @Nullable TemplateObject scratch;
    private Variables variables = new Variables(null);
    private Place place = new Place(1, 1);
    private long steps;
    private int depth;

    Rendering(String name, Parser.Tree tree, Map<String, TemplateFunction> functions, MissingKey missingKey) {
        this.name = name;
        this.tree = tree;
        this.functions = functions;
        this.missingKey = missingKey;
    }

    String render(@Nullable Object data) {
        try {
            run(tree.body(), Values.normalize(data));
            return out.toString();
        } catch (TemplateException e) {
            throw place.failure(name, e.getMessage());
        }
    }

    private void run(List<Node> body, @Nullable Object data) {
        Variables outer = variables;
        variables = new Variables(data);
        walk(body, data);
        variables = outer;
    }

    /** Gives the {@code break} or {@code continue} that cut the nodes short, if one did. */
    private Node.@Nullable Jump walk(List<Node> nodes, @Nullable Object dot) {
        descend();
        Node.Jump jump = null;
        for (int i = 0; i < nodes.size() && jump == null; i++) {
            switch (nodes.get(i)) {
                case Node.Text(String text) -> write(text);
                case Node.Action(Node.Pipeline pipeline) -> print(pipeline, dot);
                case Node.Branch branch -> jump = branch(branch, dot);
                case Node.Range range -> jump = range(range, dot);
                case Node.Include include -> include(include, dot);
                case Node.Jump found -> jump = found;
            }
        }
        depth--;
        return jump;
    }

    private void print(Node.Pipeline pipeline, @Nullable Object dot) {
        Object value = evaluate(pipeline, dot);
        if (pipeline.variables().isEmpty()) write(value == null ? "<no value>" : Printer.text(value));
    }

    private void write(String text) {
        spend(1);
        Limits.checkText((long) out.length() + text.length());
        out.append(text);
    }

    private Node.@Nullable Jump branch(Node.Branch branch, @Nullable Object dot) {
        int scope = variables.scope();
        Object value = evaluate(branch.condition(), dot);
        Node.Jump jump = Values.isTrue(value)
                ? walk(branch.body(), branch.movesDot() ? value : dot)
                : walk(branch.otherwise(), dot);
        variables.leave(scope);
        return jump;
    }

    private Node.@Nullable Jump range(Node.Range range, @Nullable Object dot) {
        int outer = variables.scope();
        Object collection = Values.plain(evaluate(range.collection(), dot));
        int inner = variables.scope();
        List<String> names = range.collection().variables();
        List<String> keys =
                collection instanceof Map<?, ?> map ? List.copyOf(Dict.of(map).keySet()) : List.of();
        long count = switch (collection) {
            case null -> 0;
            case Long times -> times;
            case List<?> list -> list.size();
            case Map<?, ?> _ -> keys.size();
            default -> throw new TemplateException("range can't iterate over a " + Values.typeName(collection));
        };
        for (int i = 0; i < count; i++) {
            Object key = keys.isEmpty() ? (Object) (long) i : keys.get(i);
            Object element = collection instanceof Long ? key : Builtins.index(collection, key);
            if (names.size() == 2) variables.assign(names.getFirst(), key);
            if (!names.isEmpty()) variables.assign(names.getLast(), element);
            Node.Jump jump = walk(range.body(), element);
            variables.leave(inner);
            if (jump == Node.Jump.BREAK) break;
        }
        Node.Jump jump = count > 0 ? null : walk(range.otherwise(), dot);
        variables.leave(outer);
        return jump;
    }

    private void include(Node.Include include, @Nullable Object dot) {
        Object data = include.data() == null ? null : evaluate(include.data(), dot);
        place = include.place();
        run(definition(include.name()), data);
    }

    private List<Node> definition(String wanted) {
        List<Node> body = tree.definitions().get(wanted);
        if (body == null) throw new TemplateException("template \"" + wanted + "\" not defined");
        return body;
    }

    private @Nullable Object evaluate(Node.Pipeline pipeline, @Nullable Object dot) {
        descend();
        Object value = null;
        List<@Nullable Object> piped = new ArrayList<>(1);
        for (Node.Command command : pipeline.commands()) {
            place = command.place();
            value = invoke(command.head(), command.arguments(), piped, dot);
            piped.clear();
            piped.add(value);
        }
        for (String variable : pipeline.variables()) {
            if (pipeline.declares()) variables.declare(variable, value);
            else variables.assign(variable, value);
        }
        depth--;
        return value;
    }

    private @Nullable Object operand(Node.Operand operand, @Nullable Object dot) {
        return invoke(operand, List.of(), Collections.emptyList(), dot);
    }

    private @Nullable Object invoke(
            Node.Operand head, List<Node.Operand> operands, List<@Nullable Object> piped, @Nullable Object dot) {
        spend(1);
        if (head instanceof Node.Function(String word) && (word.equals("and") || word.equals("or"))) {
            return firstThatIs(word.equals("or"), operands, piped, dot);
        }
        Place here = place;
        List<@Nullable Object> arguments = new ArrayList<>();
        for (Node.Operand operand : operands) arguments.add(operand(operand, dot));
        arguments.addAll(piped);
        place = here;
        if (!arguments.isEmpty() && !(head instanceof Node.Function || head instanceof Node.Chain)) {
            throw new TemplateException("can't give arguments to what is not a function");
        }
        return switch (head) {
            case Node.Constant constant -> constant.value();
            case Node.Dot _ -> dot;
            case Node.Variable variable -> variables.get(variable.name());
            case Node.Group group -> evaluate(group.pipeline(), dot);
            case Node.Function function -> call(function.name(), arguments);
            case Node.Chain chain -> follow(chain, arguments, dot);
        };
    }

    /** Evaluates no further than the first argument of this truth, and gives that one or the last. */
    private @Nullable Object firstThatIs(
            boolean truth, List<Node.Operand> operands, List<@Nullable Object> piped, @Nullable Object dot) {
        if (operands.isEmpty() && piped.isEmpty()) throw new TemplateException("and and or each need an argument");
        Object value = null;
        for (Node.Operand operand : operands) {
            value = operand(operand, dot);
            if (Values.isTrue(value) == truth) return value;
        }
        return piped.isEmpty() ? value : piped.getFirst();
    }

    private @Nullable Object follow(Node.Chain chain, List<@Nullable Object> arguments, @Nullable Object dot) {
        Object value = operand(chain.receiver(), dot);
        for (int i = 0; i < chain.names().size(); i++) {
            String member = chain.names().get(i);
            if (value == null && i > 0 && missingKey == MissingKey.ZERO) {
                throw new TemplateException("." + chain.names().get(i - 1) + " is nil, so it has no ." + member);
            }
            boolean last = i == chain.names().size() - 1;
            value = Values.normalize(
                    Members.get(value, member, last ? arguments : Collections.emptyList(), missingKey));
        }
        return value;
    }

    private @Nullable Object call(String function, List<@Nullable Object> arguments) {
        if (function.equals("executeTemplate")) return execute(new Arguments(arguments));
        if (function.equals("scratch")) {
            if (scratch == null) scratch = Scratch.create();
            return scratch;
        }
        Object result;
        try {
            result = Values.normalize(requireNonNull(functions.get(function)).call(new Arguments(arguments)));
        } catch (TemplateException e) {
            throw new TemplateException("error calling " + function + ": " + e.getMessage());
        }
        // Picking something out, or adding to a map, costs nothing like the size of the result.
        if (!function.equals("index") && !function.equals("sprig_set")) spend(size(result));
        return result;
    }

    private String execute(Arguments arguments) {
        if (arguments.size() < 1 || arguments.size() > 2)
            throw new TemplateException("executeTemplate takes a name, and perhaps data");
        int start = out.length();
        run(definition(arguments.string(0)), arguments.size() == 2 ? arguments.get(1) : null);
        String text = out.substring(start);
        out.setLength(start);
        spend(size(text));
        return text;
    }

    private static long size(@Nullable Object value) {
        return switch (value) {
            case String text -> text.length() / Limits.CHARS_PER_STEP;
            case List<?> list -> list.size();
            case Map<?, ?> map -> map.size();
            case null, default -> 0;
        };
    }

    private void descend() {
        spend(1);
        if (++depth > Limits.RENDER_DEPTH) {
            throw new TemplateException(
                    "templates call each other over the limit of " + Limits.RENDER_DEPTH + " levels");
        }
    }

    private void spend(long cost) {
        steps += cost;
        if (steps > Limits.STEPS)
            throw new TemplateException("rendering takes over the limit of " + Limits.STEPS + " steps");
    }
}
