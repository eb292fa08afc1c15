package dev.caravan.template.syntax;

import dev.caravan.template.syntax.Token.Kind;
import dev.caravan.template.value.Floats;
import dev.caravan.text.Utf8;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Parses the pipelines of one template, and checks that their functions and variables exist. */
final class PipelineParser {
    private final Tokens tokens;
    private final Predicate<String> isFunction;
    private final List<String> declared = new ArrayList<>(List.of("$"));

    PipelineParser(Tokens tokens, Predicate<String> isFunction) {
        this.tokens = tokens;
        this.isFunction = isFunction;
    }

    int scope() {
        return declared.size();
    }

    /** Forgets the variables declared since {@link #scope} gave this. */
    void leave(int scope) {
        declared.subList(scope, declared.size()).clear();
    }

    Node.Pipeline pipeline(int maxVariables) {
        Place place = tokens.peek().place();
        List<Token> variables = variables(maxVariables);
        boolean declares = !variables.isEmpty() && tokens.accept(":=");
        if (!variables.isEmpty() && !declares) {
            if (!tokens.accept("=")) throw tokens.unexpected(":= or =");
            variables.forEach(this::variable);
        }
        List<Node.Command> commands = new ArrayList<>();
        do {
            commands.add(command());
        } while (tokens.accept("|") && !atEndOfCommand());
        List<String> names = variables.stream().map(Token::text).toList();
        if (declares) declared.addAll(names);
        return new Node.Pipeline(names, declares, commands, place);
    }

    private List<Token> variables(int max) {
        Token after = tokens.peek(1);
        if (!tokens.at(Kind.VARIABLE) || !(after.is(":=") || after.is("=") || after.is(","))) return List.of();
        Token first = tokens.next();
        if (max < 2 || !tokens.accept(",")) return List.of(first);
        return List.of(first, tokens.expect(Kind.VARIABLE, "a second variable"));
    }

    private Node.Command command() {
        Token first = tokens.peek();
        Node.Operand head = operand();
        if (first.is("nil")) throw tokens.error(first, "nil is not a command");
        List<Node.Operand> arguments = new ArrayList<>();
        while (!atEndOfCommand()) {
            if (!tokens.peek().afterSpace()) {
                throw tokens.error(
                        tokens.peek(),
                        "unexpected \"" + tokens.peek().text()
                                + "\" in an operand; for a key that is not a plain name, use index");
            }
            arguments.add(operand());
        }
        return new Node.Command(head, arguments, first.place());
    }

    private boolean atEndOfCommand() {
        return tokens.at(Kind.CLOSE) || tokens.peek().is("|") || tokens.peek().is(")");
    }

    private Node.Operand operand() {
        List<String> names = new ArrayList<>();
        if (tokens.at(Kind.FIELD)) names.add(tokens.next().text().substring(1));
        Node.Operand receiver = names.isEmpty() ? term() : new Node.Dot();
        while (tokens.at(Kind.FIELD) && !tokens.peek().afterSpace())
            names.add(tokens.next().text().substring(1));
        return names.isEmpty() ? receiver : new Node.Chain(receiver, names);
    }

    private Node.Operand term() {
        if (tokens.accept(".")) return new Node.Dot();
        if (tokens.accept("(")) {
            Node.Pipeline inner = tokens.nested(() -> pipeline(1));
            if (!tokens.accept(")")) throw tokens.unexpected("\")\"");
            return new Node.Group(inner);
        }
        return switch (tokens.peek().kind()) {
            case STRING -> new Node.Constant(tokens.next().text());
            case CHARACTER -> character(tokens.next());
            case NUMBER -> number(tokens.next());
            case VARIABLE -> variable(tokens.next());
            case WORD -> word(tokens.next());
            default -> throw tokens.unexpected("a value");
        };
    }

    private Node.Operand variable(Token token) {
        if (!declared.contains(token.text())) throw tokens.error(token, "undefined variable \"" + token.text() + "\"");
        return new Node.Variable(token.text());
    }

    private Node.Operand word(Token token) {
        if (token.is("nil")) return new Node.Constant(null);
        if (token.is("true") || token.is("false")) return new Node.Constant(token.is("true"));
        if (!isFunction.test(token.text())) throw tokens.error(token, "function \"" + token.text() + "\" not defined");
        return new Node.Function(token.text());
    }

    private Node.Operand character(Token token) {
        if (token.text().codePoints().count() != 1)
            throw tokens.error(token, "single quotes hold one character; use double quotes for text");
        int c = token.text().codePointAt(0);
        return new Node.Constant((long) (Utf8.isStrayByte(c) ? c & 0xFF : c));
    }

    private Node.Operand number(Token token) {
        String text = token.text().replace("_", "");
        Optional<? extends Number> number = Floats.parseInteger(text);
        if (number.isEmpty() && !text.matches("[+-]?\\d+")) number = Floats.parse(text);
        return new Node.Constant(
                number.orElseThrow(() -> tokens.error(token, "\"" + token.text() + "\" is not a number that fits")));
    }
}
