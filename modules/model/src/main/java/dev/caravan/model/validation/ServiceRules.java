package dev.caravan.model.validation;

import dev.caravan.model.job.Check;
import dev.caravan.model.job.CheckRestart;
import dev.caravan.model.job.Network;
import dev.caravan.model.job.Port;
import dev.caravan.model.job.Service;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Services and their checks, in a group and in its tasks. */
final class ServiceRules {
    private static final Pattern INTERPOLATION = Pattern.compile("\\$\\{[^{}]*+}");
    private static final Pattern DNS_LABEL = Pattern.compile("[a-zA-Z0-9]([a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?");
    private static final Pattern ABSOLUTE_URL = Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]*:.*");
    private static final List<String> KINDS =
            List.of("", "api-gateway", "ingress-gateway", "mesh-gateway", "terminating-gateway");
    private static final List<String> METHODS =
            List.of("", "GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "CONNECT", "OPTIONS", "TRACE");
    private static final int MAX_NOTES_LENGTH = 255;

    private final TaskGroup group;

    /** Null for the group's own services. */
    private final @Nullable Task task;

    private ServiceRules(TaskGroup group, @Nullable Task task) {
        this.group = group;
        this.task = task;
    }

    static void check(TaskGroup group, Place place) {
        long providers =
                group.allServices().stream().map(Service::provider).distinct().count();
        place.errorIf(providers > 1, "", "all services of a group must use the same provider");
        new ServiceRules(group, null).check(group.services(), place);
        place.each("tasks", group.tasks(), (task, at) -> new ServiceRules(group, task).check(task.services(), at));
    }

    private void check(List<Service> services, Place place) {
        place.distinct(
                "services",
                services,
                service -> List.of(service.name(), service.portLabel(), service.taskName()),
                "name and port, so the services are not unique");
        place.each("services", services, this::check);
    }

    private void check(Service service, Place place) {
        place.errorIf(
                !DNS_LABEL
                        .matcher(INTERPOLATION.matcher(service.name()).replaceAll("x"))
                        .matches(),
                "name",
                "the name must be valid per RFC 1123: up to 63 letters, digits and inner dashes");
        place.errorIf(
                !service.address().isEmpty() && !service.addressMode().equals("auto"),
                "addressMode",
                "address_mode must be \"auto\" when address is set");
        place.errorIf(!KINDS.contains(service.kind()), "kind", "invalid kind " + Place.quote(service.kind()));
        place.errorIf(
                service.connect() != null && (task != null || !service.usesConsul()),
                "connect",
                "only a group's service with the provider \"consul\" can have a connect block");
        place.in("identity", service.identity(), (identity, at) -> {
            at.errorIf(!service.usesConsul(), "", "only a service with the provider \"consul\" can have an identity");
            TaskRules.warnOfWeakness(identity, at);
        });
        if (task == null) {
            place.errorIf(
                    service.addressMode().equals("driver"),
                    "addressMode",
                    "only a task's service can use address_mode \"driver\"");
        } else {
            checkInTask(task, service, place);
        }
        checkPort(service.portLabel(), service.addressMode(), place);
        place.each("checks", service.checks(), (check, at) -> check(service, check, at));
    }

    private static void checkInTask(Task task, Service service, Place place) {
        place.errorIf(
                service.addressMode().startsWith("alloc"),
                "addressMode",
                "only a group's service can use address_mode " + Place.quote(service.addressMode()));
        place.errorIf(
                !service.taskName().equals(task.name()),
                "taskName",
                "a task's service cannot name another task, " + Place.quote(service.taskName()));
        place.distinct("checks", service.checks(), Check::name, "name");
    }

    /** Nomad lets a group's service through with a port that is not there, so for those this is only a warning. */
    private void checkPort(String label, String addressMode, Place place) {
        boolean byNumber = Port.isNumber(label)
                && (task == null || addressMode.equals("driver") || addressMode.startsWith("alloc"));
        List<String> labels = Stream.concat(group.ports().stream(), taskPorts())
                .map(Port::label)
                .toList();
        if (label.isEmpty() || byNumber || labels.contains(label) || label.contains("${")) {
            return;
        }
        String message = "port label " + Place.quote(label) + " does not exist; the network has " + labels;
        place.errorIf(task != null, "portLabel", message);
        place.warnIf(task == null, "portLabel", message);
    }

    private Stream<Port> taskPorts() {
        List<Network> networks = task == null ? List.of() : task.resources().networks();
        return networks.stream().flatMap(network -> network.ports().stream());
    }

    private void check(Service service, Check check, Place place) {
        PolicyRules.atLeast(Duration.ofSeconds(1), check.interval(), "interval", place);
        PolicyRules.atLeast(Duration.ofSeconds(1), check.timeout(), "timeout", place);
        place.errorIf(check.addressMode().equals("auto"), "addressMode", "only services take address_mode \"auto\"");
        place.errorIf(
                check.notes().length() > MAX_NOTES_LENGTH,
                "notes",
                "notes cannot be longer than " + MAX_NOTES_LENGTH + " characters");
        if (check.type().equals("script")) {
            checkScript(check, place);
        } else {
            checkAddress(service, check, place);
        }
        CheckRestart restart = check.checkRestart();
        if (restart != null) {
            place.errorIf(
                    check.onUpdate().equals("ignore"), "onUpdate", "on_update \"ignore\" rules out check_restart");
            place.errorIf(
                    check.onUpdate().equals("ignore_warnings") && !restart.ignoreWarnings(),
                    "onUpdate",
                    "on_update \"ignore_warnings\" needs ignore_warnings = true in check_restart");
        }
        if (service.provider().equals("nomad")) {
            checkBuiltIn(check, place);
        }
    }

    private void checkScript(Check check, Place place) {
        place.errorIf(check.command().isEmpty(), "command", "missing command: a script check needs one");
        place.errorIf(
                task == null && group.task(check.taskName()).isEmpty(),
                "taskName",
                check.taskName().isEmpty()
                        ? "missing task: a script check runs inside one"
                        : "the group has no task " + Place.quote(check.taskName()));
        place.errorIf(
                hasThresholds(check),
                "",
                "a script check takes none of success_before_passing, failures_before_warning and failures_before_critical");
    }

    private void checkAddress(Service service, Check check, Place place) {
        place.errorIf(
                check.portLabel().isEmpty() && service.portLabel().isEmpty(),
                "",
                "missing port: neither the check nor its service has one");
        checkPort(check.portLabel(), check.addressMode(), place);
        if (check.type().equals("http")) {
            place.errorIf(check.path().isEmpty(), "path", "missing path: an http check needs one");
            place.errorIf(ABSOLUTE_URL.matcher(check.path()).matches(), "path", "path must be relative, not a URL");
        }
        place.errorIf(
                check.expose() && service.connect() == null, "expose", "only a Connect service's check can be exposed");
    }

    private static boolean hasThresholds(Check check) {
        return check.successBeforePassing() != 0
                || check.failuresBeforeWarning() != 0
                || check.failuresBeforeCritical() != 0;
    }

    private static void checkBuiltIn(Check check, Place place) {
        CheckRestart restart = check.checkRestart();
        String consulOnly = " is only for the provider \"consul\"";
        place.errorIf(
                List.of("grpc", "script").contains(check.type()),
                "type",
                "type " + Place.quote(check.type()) + consulOnly + "; the types here are tcp, http");
        place.errorIf(
                check.onUpdate().equals("ignore_warnings"), "onUpdate", "on_update \"ignore_warnings\"" + consulOnly);
        place.errorIf(restart != null && restart.ignoreWarnings(), "checkRestart", "ignore_warnings" + consulOnly);
        place.errorIf(check.addressMode().equals("driver"), "addressMode", "address_mode \"driver\"" + consulOnly);
        place.errorIf(!check.tlsServerName().isEmpty(), "tlsServerName", "tls_server_name" + consulOnly);
        place.errorIf(
                hasThresholds(check),
                "",
                "each of success_before_passing, failures_before_warning and failures_before_critical" + consulOnly);
        place.errorIf(
                check.type().equals("http") && !METHODS.contains(check.method().toUpperCase(Locale.ROOT)),
                "method",
                "invalid method " + Place.quote(check.method()));
    }
}
