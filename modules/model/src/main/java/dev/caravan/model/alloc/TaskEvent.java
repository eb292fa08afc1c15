package dev.caravan.model.alloc;

import dev.caravan.model.codec.Computed;
import dev.caravan.model.codec.UnixNanos;
import dev.caravan.model.codec.Vestigial;
import java.time.Instant;
import java.util.Map;

/**
 * Something that happened to a task.
 *
 * <p>Nomad gives most facts twice, in {@code Details} and in a field of their own. Here they are stored once, under
 * Nomad's key in the details, and the fields are computed.
 *
 * @param type such as "Started" or "Terminated"
 */
@Vestigial(numbers = "DiskLimit", texts = "GenericSource")
public record TaskEvent(
        String type, @UnixNanos Instant time, String displayMessage, boolean failsTask, Map<String, String> details) {

    @Computed
    public String message() {
        return details.getOrDefault("message", detail("exit_message"));
    }

    @Computed
    public long exitCode() {
        return number("exit_code");
    }

    @Computed
    public long signal() {
        return number("signal");
    }

    @Computed
    public long startDelay() {
        return number("start_delay");
    }

    @Computed
    public long killTimeout() {
        return number("kill_timeout_nanos");
    }

    @Computed
    public String restartReason() {
        return detail("restart_reason");
    }

    @Computed
    public String setupError() {
        return detail("setup_error");
    }

    @Computed
    public String driverError() {
        return detail("driver_error");
    }

    @Computed
    public String driverMessage() {
        return detail("driver_message");
    }

    @Computed
    public String killReason() {
        return detail("kill_reason");
    }

    @Computed
    public String killError() {
        return detail("kill_error");
    }

    @Computed
    public String downloadError() {
        return detail("download_error");
    }

    @Computed
    public String validationError() {
        return detail("validation_error");
    }

    @Computed
    public String vaultError() {
        return detail("vault_renewal_error");
    }

    @Computed
    public String failedSibling() {
        return detail("failed_sibling");
    }

    @Computed
    public String taskSignal() {
        return detail("task_signal");
    }

    @Computed
    public String taskSignalReason() {
        return detail("task_signal_reason");
    }

    private String detail(String key) {
        return details.getOrDefault(key, "");
    }

    private long number(String key) {
        try {
            return Long.parseLong(details.getOrDefault(key, "0"));
        } catch (NumberFormatException _) {
            return 0;
        }
    }
}
