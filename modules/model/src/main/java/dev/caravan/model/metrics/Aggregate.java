package dev.caravan.model.metrics;

/** Some values, summed up. */
public record Aggregate(long count, double sum, double sumOfSquares, double min, double max) {
    static final Aggregate NONE = new Aggregate(0, 0, 0, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY);

    Aggregate plus(double value) {
        return new Aggregate(
                count + 1, sum + value, sumOfSquares + value * value, Math.min(min, value), Math.max(max, value));
    }

    public double standardDeviation() {
        return count < 2 ? 0 : Math.sqrt(Math.max(0, (sumOfSquares - sum * sum / count) / (count - 1)));
    }
}
