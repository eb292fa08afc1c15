package dev.caravan.model;

/** Which Caravan this is. */
public final class Release {
    public static final String VERSION = "0.1.0";

    /** The Nomad that it stands in for. Job files constrain on this, and Nomad's CLI picks its calls by it. */
    public static final String NOMAD_VERSION = "1.11.3";

    private Release() {}
}
