package dev.caravan.cli.command;

import dev.caravan.cli.output.Text;
import dev.caravan.cli.output.Times;
import dev.caravan.model.Id;
import java.time.Instant;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The flag {@code -verbose}, which above all shows IDs in full. */
public record Verbose(BooleanSupplier flag) {
    public static final Verbose OFF = new Verbose(() -> false);

    public static Verbose declare(Options options) {
        return new Verbose(options.flag("verbose", "Show whole IDs, and more detail.")::get);
    }

    public boolean isOn() {
        return flag.getAsBoolean();
    }

    public String id(@Nullable Id id) {
        if (id == null) return "";
        return isOn() ? id.toString() : id.shortForm();
    }

    public String quoted(Id id) {
        return Text.quote(id(id));
    }

    public String age(Instant time) {
        return isOn() ? Times.format(time) : Times.relative(time);
    }
}
