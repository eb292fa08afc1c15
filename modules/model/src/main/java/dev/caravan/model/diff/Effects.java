package dev.caravan.model.diff;

/** The words with which a plan says what a change does. */
public final class Effects {
    public static final String CREATE = "forces create";
    public static final String DESTROY = "forces destroy";
    public static final String IN_PLACE = "forces in-place update";
    public static final String REPLACE = "forces create/destroy update";

    private Effects() {}
}
