package dev.caravan.model.job;

import dev.caravan.model.schema.Label;
import dev.caravan.model.schema.Required;
import java.util.Map;

/**
 * Secret values that the task reads as {@code ${secret.NAME.KEY}}. In a job or a group, the block applies to every task
 * under it.
 *
 * @param provider {@code nomad}, {@code vault} or the name of a plugin
 * @param env for a plugin's process
 */
public record Secret(
        @Label @Required String name,
        @Required String provider,
        @Required String path,
        Map<String, Object> config,
        Map<String, String> env) {

    public boolean usesPlugin() {
        return !provider.equals("nomad") && !provider.equals("vault");
    }
}
