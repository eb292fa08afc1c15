package dev.caravan.hcl.syntax;

/** A word or sign of the source, by offsets into its text. */
record Token(Kind kind, int start, int end) {
    enum Kind {
        IDENTIFIER,
        NUMBER,
        OPERATOR,
        BANG,
        ASSIGN,
        ARROW,
        COMMA,
        DOT,
        ELLIPSIS,
        COLON,
        QUESTION,
        OPEN_BRACE,
        CLOSE_BRACE,
        OPEN_BRACKET,
        CLOSE_BRACKET,
        OPEN_PAREN,
        CLOSE_PAREN,
        OPEN_QUOTE,
        CLOSE_QUOTE,
        OPEN_HEREDOC,
        CLOSE_HEREDOC,
        /** Literal text in a string, or up to one line of it in a heredoc, with its escapes undecoded. */
        TEXT,
        OPEN_INTERPOLATION,
        OPEN_DIRECTIVE,
        CLOSE_SEQUENCE,
        NEWLINE,
        LINE_COMMENT,
        BLOCK_COMMENT,
        INVALID,
        END;

        /** 1 for what opens a bracket of any sort, -1 for what closes one. */
        int nesting() {
            return switch (this) {
                case OPEN_BRACE, OPEN_BRACKET, OPEN_PAREN, OPEN_INTERPOLATION, OPEN_DIRECTIVE -> 1;
                case CLOSE_BRACE, CLOSE_BRACKET, CLOSE_PAREN, CLOSE_SEQUENCE -> -1;
                default -> 0;
            };
        }
    }
}
