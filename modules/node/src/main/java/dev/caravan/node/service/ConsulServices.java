package dev.caravan.node.service;

import dev.caravan.integrations.consul.Caller;
import dev.caravan.integrations.consul.ConsulClient;
import dev.caravan.integrations.consul.Registrar;
import dev.caravan.integrations.consul.Registration;
import dev.caravan.model.Id;
import dev.caravan.model.job.Check;
import dev.caravan.model.job.CheckRestart;
import dev.caravan.model.job.Service;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One allocation's services in Consul: has them registered, runs their scripts, and follows their checks. Safe for any thread. */
public final class ConsulServices implements Registrar.Listener {
    private final String owner;
    private final ConsulClient consul;
    private final Registrar registrar;
    private final ScriptCheck.Tasks tasks;
    private final Checks.Listener listener;
    private final Map<String, RestartLimit> limits = new HashMap<>();
    private final Map<String, ScriptCheck> scripts = new HashMap<>();
    private List<ConsulService> services = List.of();
    private List<Registration> wanted = List.of();
    private @Nullable Instant passingSince;
    private boolean judged;
    private boolean closed;

    public ConsulServices(
            Id allocation,
            ConsulClient consul,
            Registrar registrar,
            ScriptCheck.Tasks tasks,
            Checks.Listener listener) {
        owner = allocation.toString();
        this.consul = consul;
        this.registrar = registrar;
        this.tasks = tasks;
        this.listener = listener;
    }

    /** @param tokens gives nothing for a service that has yet to log in, which then waits */
    public synchronized void follow(ServicePlan plan, Function<Service, Optional<String>> tokens) {
        services = plan.consulServices();
        List<Registration> next = services.stream()
                .flatMap(service -> tokens.apply(service.spec()).map(service::withToken).stream())
                .toList();
        if (!next.equals(wanted) || next.size() < services.size()) passingSince = null;
        wanted = next;
        var ids = new HashSet<String>();
        for (ConsulService service : services) {
            service.checks().forEach((id, check) -> {
                ids.add(id);
                if (check.restart() != null && check.restart().limit() > 0)
                    limits.computeIfAbsent(id, _ -> new RestartLimit(check));
            });
        }
        limits.keySet().retainAll(ids);
        stopScriptsBut(ids);
        registrar.want(owner, wanted, this);
    }

    /** The service of the group that has this name in the job. */
    public synchronized Optional<ConsulService> find(String name) {
        return services.stream()
                .filter(service ->
                        service.spec().name().equals(name) && service.spec().connect() != null)
                .findFirst();
    }

    public synchronized void renewGrace(String task) {
        limits.values().forEach(limit -> limit.renewGrace(task));
    }

    /** Whether a verdict on the allocation's health waits for its checks. */
    public synchronized void setJudged(boolean now) {
        if (now == judged) return;
        judged = now;
        passingSince = null;
        if (now && !services.isEmpty()) registrar.lookAgain();
    }

    /** Since when all services have been registered, and all checks that gate health have passed; null if that is not so. */
    public synchronized @Nullable Instant passingSince() {
        return services.isEmpty() ? Instant.EPOCH : passingSince;
    }

    /** Leaves the services in Consul, for the next agent. */
    public synchronized void close() {
        closed = true;
        stopScriptsBut(Set.of());
    }

    @Override
    public synchronized boolean watchesChecks() {
        return judged || !limits.isEmpty();
    }

    @Override
    public synchronized void observed(Map<String, Registration> registered, Map<String, String> statuses) {
        if (closed) return;
        boolean passing = wanted.size() == services.size()
                && wanted.stream().allMatch(each -> each.equals(registered.get(each.id())));
        for (ConsulService service : services) {
            Registration inConsul = registered.get(service.id());
            if (service.listeningCheck() != null) passing &= "passing".equals(statuses.get(service.listeningCheck()));
            for (Map.Entry<String, PlannedCheck> check : service.checks().entrySet()) {
                String status = statuses.getOrDefault(check.getKey(), "");
                passing &= letsUpdateGoOn(check.getValue().check(), status);
                considerRestart(check.getKey(), check.getValue(), status);
                if (inConsul != null && inConsul.checkIds().contains(check.getKey()))
                    runIfScript(check.getKey(), check.getValue(), inConsul.caller());
            }
        }
        if (passing == (passingSince != null)) return;
        passingSince = passing ? Instant.now() : null;
        if (judged) listener.changed();
    }

    @Override
    public void refused(Registration registration, String reason) {
        listener.trouble("Consul refuses service \"%s\": %s"
                .formatted(registration.body().get("Name"), reason));
    }

    private static boolean letsUpdateGoOn(Check check, String status) {
        return switch (check.onUpdateKind()) {
            case REQUIRE_HEALTHY -> status.equals("passing");
            case IGNORE_WARNINGS -> status.equals("passing") || status.equals("warning");
            case IGNORE -> true;
        };
    }

    /** A status that is not known, as while Consul is away, restarts nothing. */
    private void considerRestart(String id, PlannedCheck check, String status) {
        RestartLimit limit = limits.get(id);
        CheckRestart restart = check.restart();
        if (limit != null && restart != null)
            limit.observe(
                    status.equals("critical") || (status.equals("warning") && !restart.ignoreWarnings()), listener);
    }

    private void runIfScript(String id, PlannedCheck check, Caller caller) {
        if (check.check().typeKind() != Check.Type.SCRIPT) return;
        ScriptCheck earlier = scripts.get(id);
        if (earlier != null && earlier.reportsAs(caller)) return;
        // Its service has logged in again, and Consul no longer takes the old token.
        if (earlier != null) earlier.stop();
        var script = new ScriptCheck(id, check, tasks, consul, caller);
        scripts.put(id, script);
        script.start();
    }

    private void stopScriptsBut(Set<String> kept) {
        scripts.forEach((id, script) -> {
            if (!kept.contains(id)) script.stop();
        });
        scripts.keySet().retainAll(kept);
    }
}
