package dev.caravan.model.job;

import dev.caravan.model.codec.Json;
import dev.caravan.model.schema.Default;
import dev.caravan.model.schema.Identifies;
import dev.caravan.model.schema.OneOf;
import dev.caravan.model.schema.Required;

/** Where one of the group's volumes appears in a task. */
public record VolumeMount(
        @Required String volume,
        @Identifies String destination,
        @Default("false") Boolean readOnly,
        @Default("private") @OneOf(Propagation.class) String propagationMode,
        @Json("SELinuxLabel") @OneOf(SelinuxLabel.class) String selinuxLabel) {

    /** Which way later mounts under the destination are seen. */
    public enum Propagation {
        PRIVATE,
        HOST_TO_TASK,
        BIDIRECTIONAL
    }

    /** Whether other containers may use the relabelled files. */
    public enum SelinuxLabel {
        @Json("z")
        SHARED,
        @Json("Z")
        PRIVATE
    }
}
