package dev.caravan.hcl.source;

/** A span of a source, by offsets into its text. Lines and columns count from 1. */
public record Range(Source source, int start, int end) {
    public int line() {
        return source.lineOf(start);
    }

    public int column() {
        return source.text().codePointCount(source.startOfLine(line()), start) + 1;
    }

    public String text() {
        return source.text().substring(start, end);
    }

    /** From the start of this range to the end of another. */
    public Range through(Range last) {
        return new Range(source, start, last.end);
    }

    /** {@code file:line:column}, which editors and terminals can follow. */
    @Override
    public String toString() {
        return source.name() + ":" + line() + ":" + column();
    }
}
