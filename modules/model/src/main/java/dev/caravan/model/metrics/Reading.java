package dev.caravan.model.metrics;

import java.util.List;

/**
 * A counter or a sample, as it stands.
 *
 * @param count this and the sum are over its whole life
 * @param lastInterval the latest interval that is over
 * @param recent the latest values of that interval and the present one, from the least to the greatest
 */
public record Reading(
        Series series, Meters.Kind kind, long count, double sum, Aggregate lastInterval, List<Double> recent) {
    /** Not a number if nothing has happened lately. */
    public double quantile(double fraction) {
        return recent.isEmpty() ? Double.NaN : recent.get((int) Math.ceil(fraction * recent.size()) - 1);
    }
}
