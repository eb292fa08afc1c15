package dev.caravan.model.job;

import dev.caravan.model.codec.Json;
import dev.caravan.model.codec.OmitEmpty;
import dev.caravan.model.codec.WireNames;
import dev.caravan.model.job.connect.Connect;
import dev.caravan.model.job.connect.Proxy;
import dev.caravan.model.job.connect.SidecarService;
import dev.caravan.model.schema.Default;
import dev.caravan.model.schema.DiffName;
import dev.caravan.model.schema.Hcl;
import dev.caravan.model.schema.Identifies;
import dev.caravan.model.schema.NotInHcl;
import dev.caravan.model.schema.OneOf;
import dev.caravan.model.schema.Range;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A name under which others find an allocation's address.
 *
 * @param name {@code JOB-GROUP}, or in a task {@code JOB-GROUP-TASK}, unless set
 * @param portLabel a port's label or, with some address modes, its number
 * @param checkRestart inherited by each check, field by field
 * @param onUpdate what the checks must say for a deployment to go on; inherited by each check
 */
@RecordBuilder
public record Service(
        @Identifies String name,
        @Default("consul") @OneOf(Provider.class) String provider,
        @Hcl("port") @Identifies String portLabel,
        String address,
        @Default("auto") @OneOf(AddressMode.class) String addressMode,
        @Hcl("task") String taskName,
        List<String> tags,
        List<String> canaryTags,
        boolean enableTagOverride,
        Map<String, String> meta,
        Map<String, String> canaryMeta,
        Map<String, String> taggedAddresses,
        List<Check> checks,
        @OmitEmpty @Nullable CheckRestart checkRestart,
        @Default("require_healthy") @OneOf(OnUpdate.class) String onUpdate,
        @DiffName("ConsulConnect") @Nullable Connect connect,
        @Nullable Identity identity,
        @Nullable Weights weights,
        @Default("default") String cluster,
        String kind,
        @NotInHcl @OmitEmpty String namespace)
        implements ServiceBuilder.With {

    /** Who keeps the registration. */
    public enum Provider {
        CONSUL,
        NOMAD
    }

    /** Whose address is advertised or checked. */
    public enum AddressMode {
        AUTO,
        HOST,
        DRIVER,
        ALLOC,
        @Json("alloc_ipv6")
        ALLOC_IPV6
    }

    /** What checks must say for an allocation to count as healthy. */
    public enum OnUpdate {
        @Json("require_healthy")
        REQUIRE_HEALTHY,
        @Json("ignore_warnings")
        IGNORE_WARNINGS,
        IGNORE
    }

    /** An instance's share of Consul's DNS answers, by the state of its checks. */
    public record Weights(
            @Default("1") @Range(min = 1) int passing,
            @Default("1") @Range(min = 1) int warning) {}

    public boolean usesConsul() {
        return provider.equals("consul");
    }

    public Optional<Proxy> sidecarProxy() {
        return Optional.ofNullable(connect).map(Connect::sidecarService).map(SidecarService::proxy);
    }

    public AddressMode addressModeKind() {
        return WireNames.require(AddressMode.class, addressMode);
    }

    /** The port on which its sidecar proxy listens, if it has one. */
    public String sidecarPortLabel() {
        SidecarService sidecar = connect == null ? null : connect.sidecarService();
        return sidecar == null || sidecar.port().isEmpty() ? "connect-proxy-" + name : sidecar.port();
    }
}
