package dev.caravan.hcl.syntax;

import dev.caravan.hcl.source.Diagnostics;
import dev.caravan.hcl.source.Source;
import dev.caravan.hcl.syntax.Token.Kind;
import dev.caravan.hcl.value.Texts;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gives a file the canonical layout. It changes only the spaces between tokens, so comments and heredocs stay. */
public final class Formatter {
    private static final int INDENT = 2;

    /** One line, in the up to three cells that align with those of its neighbours. */
    private static final class Line {
        final StringBuilder text = new StringBuilder();
        String assignment = "";
        String comment = "";
        String end = "";
    }

    private final String text;
    /** For each level of indent, how many brackets the line that began it has left open. */
    private final Deque<Integer> levels = new ArrayDeque<>();

    private Formatter(Source source) {
        this.text = source.text();
    }

    /**
     * Formats a file. {@link Source#encode} turns the result back into bytes.
     *
     * @throws HclException if the file does not parse
     */
    public static String format(Source source) {
        Parser.parse(source);
        return new Formatter(source).format(Lexer.scan(source, new Diagnostics()));
    }

    private String format(List<Token> tokens) {
        List<Line> lines = new ArrayList<>();
        int start = 0;
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            if (token.kind() != Kind.NEWLINE && token.kind() != Kind.END) continue;
            Line line = line(tokens.subList(start, i));
            line.end = text(token);
            lines.add(line);
            start = i + 1;
        }
        align(lines, line -> line.assignment);
        align(lines, line -> line.comment);
        StringBuilder out = new StringBuilder();
        lines.forEach(line -> out.append(line.text).append(line.end));
        return out.toString();
    }

    private Line line(List<Token> tokens) {
        Line line = new Line();
        if (tokens.isEmpty()) return line;
        List<Token> code = tokens;
        if (tokens.size() > 1 && tokens.getLast().kind() == Kind.LINE_COMMENT) {
            line.comment = text(tokens.getLast());
            code = tokens.subList(0, tokens.size() - 1);
        }
        int assign = assignment(code);
        line.text.repeat(' ', INDENT * level(nesting(code))).append(spaced(code.subList(0, assign)));
        line.assignment = spaced(code.subList(assign, code.size()));
        return line;
    }

    /** Where the line's assignment starts. One whose value goes on to further lines is not aligned. */
    private static int assignment(List<Token> code) {
        for (int i = 1; i < code.size(); i++) {
            if (code.get(i).kind() == Kind.ASSIGN) return nesting(code.subList(i, code.size())) == 0 ? i : code.size();
        }
        return code.size();
    }

    private static int nesting(List<Token> tokens) {
        return tokens.stream()
                .map(Token::kind)
                .takeWhile(kind -> kind != Kind.OPEN_HEREDOC)
                .mapToInt(Kind::nesting)
                .sum();
    }

    /** The indent of a line that opens, or closes, this many brackets. */
    private int level(int opened) {
        if (opened > 0) {
            levels.push(opened);
            return levels.size() - 1;
        }
        int closing = -opened;
        while (closing > 0 && !levels.isEmpty()) {
            int open = levels.pop();
            if (open > closing) levels.push(open - closing);
            closing -= open;
        }
        return levels.size();
    }

    /** Appends a cell to each line that has one, starting in one column for each run of such lines. */
    private static void align(List<Line> lines, Function<Line, String> cell) {
        int start = 0;
        while (start < lines.size()) {
            int end = start;
            while (end < lines.size() && !cell.apply(lines.get(end)).isEmpty()) end++;
            List<Line> run = lines.subList(start, end);
            int column = run.stream().mapToInt(Formatter::width).max().orElse(0) + 1;
            run.forEach(line -> line.text.repeat(' ', column - width(line)).append(cell.apply(line)));
            start = end + 1;
        }
    }

    private static int width(Line line) {
        return Texts.length(line.text.toString());
    }

    private String spaced(List<Token> tokens) {
        StringBuilder out = new StringBuilder();
        for (int i = 0; i < tokens.size(); i++) {
            if (i > 0 && spaceBetween(i > 1 ? tokens.get(i - 2) : null, tokens.get(i - 1), tokens.get(i))) {
                out.append(' ');
            }
            out.append(text(tokens.get(i)));
        }
        return out.toString();
    }

    private boolean spaceBetween(@Nullable Token earlier, Token left, Token right) {
        Kind a = left.kind();
        Kind b = right.kind();
        if (clingsToNext(a) || clingsToPrevious(b) || (a == Kind.IDENTIFIER && b == Kind.OPEN_PAREN)) return false;
        if (a == Kind.COMMA) return true;
        if (earlier != null && earlier.kind() == Kind.IDENTIFIER && text(left).equals("in")) return true;
        if (b == Kind.OPEN_BRACKET && endsValue(a)) return false;
        if (a == Kind.OPERATOR && text(left).equals("-")) return earlier != null && !expectsValue(earlier.kind());
        return spaceAtBrackets(a, b);
    }

    private static boolean spaceAtBrackets(Kind a, Kind b) {
        if (a == Kind.OPEN_BRACE || b == Kind.CLOSE_BRACE) return a != Kind.OPEN_BRACE || b != Kind.CLOSE_BRACE;
        if (opensSequence(a) && b == Kind.OPEN_BRACE) return true;
        if (a == Kind.CLOSE_BRACE && b == Kind.CLOSE_SEQUENCE) return true;
        if (a == Kind.CLOSE_SEQUENCE && opensSequence(b)) return false;
        return a.nesting() <= 0 && b.nesting() >= 0;
    }

    private static boolean clingsToNext(Kind kind) {
        return switch (kind) {
            case DOT, BANG, TEXT, OPEN_QUOTE, OPEN_HEREDOC -> true;
            default -> false;
        };
    }

    private static boolean clingsToPrevious(Kind kind) {
        return switch (kind) {
            case DOT, COMMA, ELLIPSIS, TEXT, CLOSE_QUOTE, CLOSE_HEREDOC -> true;
            default -> false;
        };
    }

    private static boolean endsValue(Kind kind) {
        return kind == Kind.IDENTIFIER || kind == Kind.NUMBER || kind.nesting() < 0;
    }

    private static boolean expectsValue(Kind kind) {
        return switch (kind) {
            case OPEN_PAREN, OPEN_BRACE, OPEN_BRACKET, ASSIGN, COLON, COMMA, QUESTION, OPERATOR, BANG -> true;
            default -> false;
        };
    }

    private static boolean opensSequence(Kind kind) {
        return kind == Kind.OPEN_INTERPOLATION || kind == Kind.OPEN_DIRECTIVE;
    }

    private String text(Token token) {
        return text.substring(token.start(), token.end());
    }
}
