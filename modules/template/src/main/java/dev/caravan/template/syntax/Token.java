package dev.caravan.template.syntax;

/** A piece of a template's text. A string's text is already decoded. */
record Token(Kind kind, String text, Place place, boolean afterSpace) {
    enum Kind {
        TEXT,
        OPEN,
        CLOSE,
        WORD,
        FIELD,
        VARIABLE,
        STRING,
        CHARACTER,
        NUMBER,
        SIGN,
        END
    }

    boolean is(String wordOrSign) {
        return (kind == Kind.WORD || kind == Kind.SIGN) && text.equals(wordOrSign);
    }
}
