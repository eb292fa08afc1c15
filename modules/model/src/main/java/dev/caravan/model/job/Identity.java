package dev.caravan.model.job;

import dev.caravan.model.schema.Default;
import dev.caravan.model.schema.Hcl;
import dev.caravan.model.schema.Identifies;
import dev.caravan.model.schema.OneOf;
import dev.caravan.model.schema.Stage;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.List;

/**
 * A signed token that tells other systems which workload is calling.
 *
 * @param env put the token in an environment variable
 * @param file put the token in the secrets folder, or at {@code filepath}
 * @param ttl how long a token is valid; 0 for ever
 */
@RecordBuilder
public record Identity(
        @Identifies String name,
        @Hcl("aud") List<String> audience,
        boolean env,
        boolean file,
        String filepath,
        @Default(value = "0s", at = Stage.PARSED) Duration ttl,
        @OneOf(ChangeMode.class) String changeMode,
        String changeSignal,
        String serviceName)
        implements IdentityBuilder.With {
    public static final String DEFAULT_NAME = "default";

    /** Whether its token is handed to the task. */
    public boolean isExposed() {
        return env || file;
    }

    /** Whether this is the identity that every task has. */
    public boolean isDefault() {
        return name.isEmpty() || name.equals(DEFAULT_NAME);
    }
}
