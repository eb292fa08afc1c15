package dev.caravan.filter;

/** A compiled filter expression, such as {@code Type == "batch" and "west" in Datacenters}. Safe for any thread. */
public final class Filter {
    private final Condition condition;

    private Filter(Condition condition) {
        this.condition = condition;
    }

    /** Throws {@link FilterException}, naming the column, if the expression is malformed. */
    public static Filter compile(String expression) {
        return new Filter(new FilterParser(expression).parse());
    }

    /** Throws {@link FilterException} if the item has no such field, or the field does not suit the operator. */
    public boolean matches(Object item, View view) {
        return new Evaluation(item, view).test(condition);
    }
}
