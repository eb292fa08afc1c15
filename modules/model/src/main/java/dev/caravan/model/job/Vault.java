package dev.caravan.model.job;

import dev.caravan.model.codec.OmitEmpty;
import dev.caravan.model.schema.Default;
import dev.caravan.model.schema.OneOf;
import dev.caravan.model.schema.Stage;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;

/**
 * Gives a task a Vault token. In a job or a group, the block applies to every task under it that has none.
 *
 * @param policies ignored; the role decides
 */
@RecordBuilder
public record Vault(
        String role,
        String namespace,
        @Default("default") String cluster,
        @Default(value = "true", at = Stage.PARSED) Boolean env,
        @Default(value = "false", at = Stage.PARSED) Boolean disableFile,
        @Default("false") Boolean allowTokenExpiration,

        @Default(value = "restart", at = Stage.PARSED) @OneOf(ChangeMode.class)
        String changeMode,

        @Default("SIGHUP") String changeSignal,
        @OmitEmpty List<String> policies)
        implements VaultBuilder.With {
    public static final String DEFAULT_CLUSTER = "default";
    public static final String IDENTITY_PREFIX = "vault_";

    /** The name of the identity that the task logs in with. */
    public String identityName() {
        return IDENTITY_PREFIX + cluster;
    }
}
