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
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A test of a service's health.
 *
 * @param portLabel the service's port unless set
 * @param expose open the check's path through the Connect proxy
 * @param advertise ignored
 */
@RecordBuilder
public record Check(
        @Identifies String name,
        @Required @OneOf(Type.class) String type,
        @Default(value = "0s", at = Stage.PARSED) Duration interval,
        @Default(value = "0s", at = Stage.PARSED) Duration timeout,
        @Hcl("port") String portLabel,
        @OneOf(Service.AddressMode.class) String addressMode,
        String protocol,
        String method,
        String path,
        Map<String, List<String>> header,
        String body,
        String tlsServerName,
        boolean tlsSkipVerify,
        @Json("GRPCService") String grpcService,
        @Json("GRPCUseTLS") boolean grpcUseTls,
        String command,
        List<String> args,
        @Hcl("task") String taskName,
        boolean expose,
        @OneOf(Status.class) String initialStatus,
        @Range int successBeforePassing,
        @Range int failuresBeforeWarning,
        @Range int failuresBeforeCritical,
        @Nullable CheckRestart checkRestart,
        @OneOf(Service.OnUpdate.class) String onUpdate,
        String notes,
        @OmitEmpty String advertise)
        implements CheckBuilder.With {

    /** How the service is asked. */
    public enum Type {
        HTTP,
        TCP,
        GRPC,
        SCRIPT
    }

    /** What Consul shows before the first result. */
    public enum Status {
        PASSING,
        WARNING,
        CRITICAL
    }

    public Type typeKind() {
        return WireNames.require(Type.class, type);
    }

    public Service.OnUpdate onUpdateKind() {
        return WireNames.require(Service.OnUpdate.class, onUpdate);
    }
}
