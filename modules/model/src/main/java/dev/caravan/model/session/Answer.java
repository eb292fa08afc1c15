package dev.caravan.model.session;

import dev.caravan.model.service.ServiceRegistration;
import dev.caravan.model.service.ServiceStub;
import dev.caravan.model.variable.Variable;
import dev.caravan.model.variable.VariableMetadata;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The current result of a {@link Query}. */
public sealed interface Answer {
    /** Those whose services the node may read. */
    record Namespaces(List<String> names) implements Answer {}

    record Instances(List<ServiceRegistration> instances) implements Answer {}

    record Services(List<ServiceStub> services) implements Answer {}

    /** @param variable null if there is none at the path */
    record MaybeVariable(@Nullable Variable variable) implements Answer {}

    record Variables(List<VariableMetadata> variables) implements Answer {}

    /** In place of any of the others. It may change, as when a policy is attached to the job. */
    record Withheld(String reason) implements Answer {}
}
