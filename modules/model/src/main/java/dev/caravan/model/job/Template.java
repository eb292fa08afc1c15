package dev.caravan.model.job;

import dev.caravan.model.codec.Json;
import dev.caravan.model.codec.OmitEmpty;
import dev.caravan.model.codec.WireNames;
import dev.caravan.model.schema.Default;
import dev.caravan.model.schema.Hcl;
import dev.caravan.model.schema.Identifies;
import dev.caravan.model.schema.OneOf;
import dev.caravan.model.schema.Range;
import dev.caravan.model.schema.Required;
import dev.caravan.model.schema.Stage;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A file that is rendered into the task's folder and kept up to date.
 *
 * @param envvars read the result as environment variables
 * @param changeMaxParallel how many of the group's allocations a change restarts at a time; not in Nomad
 * @param splay the longest random pause before {@code change_mode} acts
 * @param once render it only when the task starts
 * @param vaultGrace ignored
 */
@RecordBuilder
public record Template(
        @Hcl("source") String sourcePath,
        @Hcl("data") String embeddedTmpl,
        @Hcl("destination") @Required @Identifies String destPath,

        @Default(value = "restart", at = Stage.PARSED) @OneOf(ChangeMode.class)
        String changeMode,

        String changeSignal,
        @Nullable ChangeScript changeScript,
        @OmitEmpty @Range @Nullable Integer changeMaxParallel,
        @Default(value = "5s", at = Stage.PARSED) Duration splay,
        @Default(value = "0644", at = Stage.PARSED) String perms,
        @Nullable Integer uid,
        @Nullable Integer gid,
        @Hcl("left_delimiter") @Default("{{") String leftDelim,
        @Hcl("right_delimiter") @Default("}}") String rightDelim,
        @Hcl("env") @Default("false") Boolean envvars,
        @Default("false") Boolean once,

        @Hcl("error_on_missing_key") @Default(value = "false", at = Stage.PARSED)
        Boolean errMissingKey,

        @Json("Wait") @Hcl("wait") @Nullable Wait waitConfig,
        @Default("0s") Duration vaultGrace)
        implements TemplateBuilder.With {

    /** The command that runs inside the task when {@code change_mode} is {@code script}. */
    public record ChangeScript(
            @Required(toParse = true) String command,
            List<String> args,
            @Default(value = "5s", at = Stage.PARSED) Duration timeout,
            @Default(value = "false", at = Stage.PARSED) Boolean failOnError) {}

    /** How long the data must be quiet before the template is rendered again, and how long that is waited for. */
    public record Wait(@Nullable Duration min, @Nullable Duration max) {}

    public ChangeMode changeModeKind() {
        return WireNames.require(ChangeMode.class, changeMode);
    }

    /** Whether a change restarts the task only when its allocation is given a turn. */
    public boolean restartsInTurn() {
        return changeMaxParallel != null && changeMaxParallel > 0;
    }
}
