package dev.caravan.template.syntax;

import dev.caravan.template.syntax.Token.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;

/** Parses the actions of a template, and the further templates that it defines. */
public final class Parser {
    /** The main body, and the templates that it defines, by name. */
    public record Tree(List<Node> body, Map<String, List<Node>> definitions) {}

    private final Tokens tokens;
    private final Predicate<String> isFunction;
    private final Map<String, List<Node>> definitions = new HashMap<>();
    private PipelineParser pipelines;
    private int loops;

    private Parser(Tokens tokens, Predicate<String> isFunction) {
        this.tokens = tokens;
        this.isFunction = isFunction;
        this.pipelines = new PipelineParser(tokens, isFunction);
    }

    public static Tree parse(String name, String text, String left, String right, Predicate<String> isFunction) {
        Tokens tokens = new Tokens(name, new Lexer(name, text, left, right).scan());
        Parser parser = new Parser(tokens, isFunction);
        List<Node> body = parser.nodes(true);
        if (!tokens.at(Kind.END))
            throw tokens.error(
                    tokens.peek(), "unexpected " + left + tokens.peek(1).text() + right);
        return new Tree(body, parser.definitions);
    }

    /** The nodes up to an {@code else}, an {@code end}, or the end of the text. */
    private List<Node> nodes(boolean topLevel) {
        List<Node> nodes = new ArrayList<>();
        while (!tokens.at(Kind.END) && !atKeyword("else") && !atKeyword("end")) {
            Token token = tokens.next();
            if (token.kind() == Kind.TEXT) nodes.add(new Node.Text(token.text()));
            else if (topLevel && tokens.accept("define")) define(token);
            else nodes.add(action(token));
        }
        return nodes;
    }

    private Node action(Token open) {
        if (tokens.accept("if")) return tokens.nested(() -> branch(open, "if"));
        if (tokens.accept("with")) return tokens.nested(() -> branch(open, "with"));
        if (tokens.accept("range")) return tokens.nested(() -> range(open));
        if (tokens.accept("template")) return include(open);
        if (tokens.accept("block")) return block(open);
        if (tokens.accept("break")) return jump(open, Node.Jump.BREAK);
        if (tokens.accept("continue")) return jump(open, Node.Jump.CONTINUE);
        if (tokens.peek().is("define")) throw tokens.error(open, "define must not be inside another action");
        return new Node.Action(closed(pipelines.pipeline(1)));
    }

    private Node branch(Token open, String keyword) {
        int scope = pipelines.scope();
        Node.Pipeline condition = closed(pipelines.pipeline(1));
        List<Node> body = nodes(false);
        List<Node> otherwise;
        if (atKeyword("else") && tokens.peek(2).is(keyword)) {
            for (int i = 0; i < 3; i++) tokens.next();
            otherwise = List.of(tokens.nested(() -> branch(open, keyword)));
        } else {
            otherwise = elseAndEnd(open, keyword);
        }
        pipelines.leave(scope);
        return new Node.Branch(keyword.equals("with"), condition, body, otherwise);
    }

    private Node range(Token open) {
        int scope = pipelines.scope();
        Node.Pipeline collection = closed(pipelines.pipeline(2));
        loops++;
        List<Node> body = nodes(false);
        loops--;
        List<Node> otherwise = elseAndEnd(open, "range");
        pipelines.leave(scope);
        return new Node.Range(collection, body, otherwise);
    }

    private List<Node> elseAndEnd(Token open, String keyword) {
        List<Node> otherwise = acceptKeyword("else") ? nodes(false) : List.of();
        end(open, keyword);
        return otherwise;
    }

    private void end(Token open, String keyword) {
        if (atKeyword("else")) throw tokens.error(tokens.peek(), "unexpected else");
        if (!acceptKeyword("end")) throw tokens.error(open, "unexpected EOF: this " + keyword + " has no end");
    }

    private Node jump(Token open, Node.Jump jump) {
        if (loops == 0) throw tokens.error(open, jump.name().toLowerCase(Locale.ROOT) + " is outside a range");
        return closed(jump);
    }

    private Node.Include include(Token open) {
        String name = tokens.expect(Kind.STRING, "a template's name in quotes").text();
        return closed(new Node.Include(name, tokens.at(Kind.CLOSE) ? null : pipelines.pipeline(1), open.place()));
    }

    private Node block(Token open) {
        Node.Include include = include(open);
        definition(open, include.name());
        return include;
    }

    private void define(Token open) {
        definition(
                open,
                closed(tokens.expect(Kind.STRING, "a template's name in quotes").text()));
    }

    /** A definition sees none of the variables and loops around it. An empty one yields to any other of its name. */
    private void definition(Token open, String name) {
        PipelineParser outer = pipelines;
        int outerLoops = loops;
        pipelines = new PipelineParser(tokens, isFunction);
        loops = 0;
        List<Node> body = tokens.nested(() -> nodes(false));
        end(open, "definition");
        pipelines = outer;
        loops = outerLoops;
        List<Node> earlier = definitions.get(name);
        if (earlier == null || isBlank(earlier)) definitions.put(name, body);
        else if (!isBlank(body)) throw tokens.error(open, "template \"" + name + "\" is defined twice");
    }

    private static boolean isBlank(List<Node> body) {
        return body.stream().allMatch(node -> node instanceof Node.Text(String text) && text.isBlank());
    }

    private boolean atKeyword(String keyword) {
        return tokens.at(Kind.OPEN) && tokens.peek(1).is(keyword);
    }

    private boolean acceptKeyword(String keyword) {
        if (!atKeyword(keyword)) return false;
        tokens.next();
        closed(tokens.next());
        return true;
    }

    private <T> T closed(T content) {
        tokens.expect(Kind.CLOSE, "the end of the action");
        return content;
    }
}
