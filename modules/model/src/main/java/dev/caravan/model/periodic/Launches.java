package dev.caravan.model.periodic;

import dev.caravan.model.job.Periodic;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The instants at which a periodic job launches a child. */
public final class Launches {
    private final List<CronExpression> expressions;
    private final ZoneId zone;

    private Launches(List<CronExpression> expressions, ZoneId zone) {
        this.expressions = expressions;
        this.zone = zone;
    }

    /**
     * The launches of an admitted block; none if it is disabled.
     *
     * @throws IllegalArgumentException if an expression or the time zone is invalid
     */
    public static Launches of(Periodic periodic) {
        if (!periodic.enabled()) {
            return new Launches(List.of(), ZoneOffset.UTC);
        }
        return new Launches(
                periodic.expressions().stream().map(CronExpression::parse).toList(), zoneOf(periodic));
    }

    /**
     * The zone in which the block's expressions are read.
     *
     * @throws IllegalArgumentException if there is no such zone
     */
    public static ZoneId zoneOf(Periodic periodic) {
        String name = periodic.timeZone();
        try {
            return switch (name) {
                case "Local" -> ZoneId.systemDefault();
                case "EST", "MST", "HST" -> ZoneId.of(name, ZoneId.SHORT_IDS);
                default -> ZoneId.of(name);
            };
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(
                    "unknown time zone \"" + name + "\": use a name such as Europe/Berlin", e);
        }
    }

    /**
     * The first launch after an instant, if there is one. A local time that a change of the clocks skips is not
     * launched that day, and one that it repeats is launched both times.
     */
    public Optional<Instant> nextAfter(Instant instant) {
        return expressions.stream()
                .flatMap(expression -> next(expression, instant).stream())
                .min(Comparator.naturalOrder());
    }

    /** Searches each stretch of time between two changes of the clocks in turn. */
    private Optional<Instant> next(CronExpression expression, Instant after) {
        Instant from = after.truncatedTo(ChronoUnit.SECONDS).plusSeconds(1);
        while (true) {
            ZoneOffset offset = zone.getRules().getOffset(from);
            ZoneOffsetTransition change = zone.getRules().nextTransition(from);
            LocalDateTime local = LocalDateTime.ofInstant(from, offset);
            Optional<Instant> due = expression.firstFrom(local).map(time -> time.toInstant(offset));
            if (change == null || (due.isPresent() && due.get().isBefore(change.getInstant()))) {
                return due;
            }
            if (due.isEmpty() && !change.getDateTimeAfter().isBefore(local)) {
                return due;
            }
            from = change.getInstant();
        }
    }
}
