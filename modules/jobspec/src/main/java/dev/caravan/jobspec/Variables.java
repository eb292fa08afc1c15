package dev.caravan.jobspec;

import dev.caravan.hcl.source.Source;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The values given for a job file's variables. A flag beats a file, a later file an earlier one, and a file the
 * environment.
 *
 * @param flags by name, as in {@code -var name=value}
 * @param files in HCL or JSON
 * @param environment the process's, in which {@code NOMAD_VAR_name} and {@code CARAVAN_VAR_name} count
 * @param strict whether a flag or a file may set only variables that the job declares
 */
public record Variables(
        Map<String, String> flags, List<Source> files, Map<String, String> environment, boolean strict) {
    public static final Variables NONE = new Variables(Map.of(), List.of(), Map.of(), true);

    Optional<String> fromEnvironment(String name) {
        return Optional.ofNullable(
                environment.getOrDefault("CARAVAN_VAR_" + name, environment.get("NOMAD_VAR_" + name)));
    }
}
