package dev.caravan.template.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A piece of a template. */
public sealed interface Node {
    record Text(String text) implements Node {}

    /** Prints its pipeline, unless that sets a variable. */
    record Action(Pipeline pipeline) implements Node {}

    /** {@code if}, or {@code with}, which also moves the dot. */
    record Branch(boolean movesDot, Pipeline condition, List<Node> body, List<Node> otherwise) implements Node {}

    record Range(Pipeline collection, List<Node> body, List<Node> otherwise) implements Node {}

    record Include(String name, @Nullable Pipeline data, Place place) implements Node {}

    enum Jump implements Node {
        BREAK,
        CONTINUE
    }

    /** Commands that each feed the next. The result goes to the variables, which are either declared or assigned. */
    record Pipeline(List<String> variables, boolean declares, List<Command> commands, Place place) {}

    /** A function, method or value, and its arguments. */
    record Command(Operand head, List<Operand> arguments, Place place) {}

    sealed interface Operand {}

    record Constant(@Nullable Object value) implements Operand {}

    record Dot() implements Operand {}

    record Variable(String name) implements Operand {}

    record Function(String name) implements Operand {}

    record Group(Pipeline pipeline) implements Operand {}

    /** Fields, map keys or methods of a receiver, as in {@code $x.a.b}. */
    record Chain(Operand receiver, List<String> names) implements Operand {}
}
