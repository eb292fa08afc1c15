package dev.caravan.cluster.membership;

import static java.util.Objects.requireNonNull;

import dev.caravan.cluster.LogStatus;
import dev.caravan.cluster.Member;
import dev.caravan.cluster.gossip.Advertisement;
import dev.caravan.cluster.gossip.KnownServer;
import dev.caravan.model.Durations;
import dev.caravan.model.cluster.AutopilotConfiguration;
import dev.caravan.model.cluster.AutopilotHealth;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The leader's judgement of its region's servers, for one term: which are healthy, and what should next change. It owns no
 * thread and no clock. A server is removed only when gossip and its own silence agree, so forged gossip removes nobody.
 */
final class Autopilot {
    private static final Logger LOG = LoggerFactory.getLogger(Autopilot.class);

    /** A server that restarts is back sooner, and keeps its vote. */
    static final Duration DEAD_AFTER = Duration.ofSeconds(15);

    /**
     * What is known at one moment. The maps are by the server's ID, and hold the leader too.
     *
     * @param servers those of the region that gossip knows
     * @param reports of those that answer
     * @param featureLevel the cluster's
     */
    record Picture(
            String cluster,
            LogStatus log,
            Map<String, KnownServer> servers,
            Set<String> left,
            Map<String, Report> reports,
            AutopilotConfiguration settings,
            int featureLevel,
            Instant now) {}

    /** @param reason what is done and why, for the log */
    record Step(List<Member> members, String reason) {}

    private record Spell(boolean healthy, Instant since) {}

    private final Duration heartbeatInterval;
    private final Map<String, Spell> spells = new HashMap<>();
    private final Map<String, Instant> lastAnswered = new HashMap<>();
    private final Set<String> refused = new HashSet<>();

    Autopilot(Duration heartbeatInterval) {
        this.heartbeatInterval = heartbeatInterval;
    }

    /** Notes the picture, which {@link #nextStep} then relies on. */
    AutopilotHealth judge(Picture picture) {
        LogStatus log = picture.log;
        spells.keySet().removeIf(id -> log.member(id).isEmpty());
        lastAnswered.keySet().removeIf(id -> log.member(id).isEmpty());
        List<AutopilotHealth.Server> servers = log.members().stream()
                .map(member -> judge(member, picture))
                .sorted(Comparator.comparing(AutopilotHealth.Server::name))
                .toList();
        long healthyVoters = servers.stream()
                .filter(server -> server.voter() && server.healthy())
                .count();
        return new AutopilotHealth(
                servers.stream().allMatch(AutopilotHealth.Server::healthy),
                (int) Math.max(0, healthyVoters - (log.voters().size() / 2 + 1)),
                log.selfId(),
                log.voters().stream().map(Member::id).toList(),
                servers);
    }

    private AutopilotHealth.Server judge(Member member, Picture picture) {
        KnownServer known = picture.servers.get(member.id());
        Report report = picture.reports.get(member.id());
        if (report != null || !lastAnswered.containsKey(member.id())) lastAnswered.put(member.id(), picture.now);
        Duration lastContact =
                report != null && report.lastContact() != null ? report.lastContact() : silenceOf(member, picture);
        boolean healthy = known != null
                && known.isAlive()
                && report != null
                && report.lastContact() != null
                && lastContact.compareTo(picture.settings.lastContactThreshold().plus(heartbeatInterval)) <= 0
                && report.term() == picture.log.term()
                && picture.log.lastIndex() - report.lastIndex() <= picture.settings.maxTrailingLogs();
        Spell spell = requireNonNull(spells.merge(
                member.id(), new Spell(healthy, picture.now), (old, fresh) -> old.healthy == healthy ? old : fresh));
        return new AutopilotHealth.Server(
                member.id(),
                known == null ? "(unknown)" : known.about().name(),
                member.address(),
                known == null ? "none" : known.status().name().toLowerCase(Locale.ROOT),
                known == null ? "" : known.about().build(),
                member.id().equals(picture.log.selfId()),
                Durations.format(lastContact.truncatedTo(ChronoUnit.MILLIS)),
                report == null ? 0 : report.term(),
                report == null ? 0 : report.lastIndex(),
                healthy,
                member.voter(),
                spell.since.truncatedTo(ChronoUnit.SECONDS));
    }

    /** One server changes at a time. */
    Optional<Step> nextStep(Picture picture) {
        return removal(picture).or(() -> addition(picture)).or(() -> promotion(picture));
    }

    /** The highest that every member can apply, or 0 while one does not answer. */
    static int commonFeatureLevel(Picture picture) {
        return picture.log.members().stream()
                .map(member -> picture.reports.get(member.id()))
                .mapToInt(report -> report == null ? 0 : report.featureLevel())
                .min()
                .orElse(0);
    }

    private Optional<Step> removal(Picture picture) {
        for (Member member : picture.log.members()) {
            String why = member.id().equals(picture.log.selfId()) ? null : reasonToRemove(member, picture);
            if (why == null) continue;
            List<Member> rest = picture.log.members().stream()
                    .filter(other -> !other.equals(member))
                    .toList();
            return Optional.of(new Step(rest, "removing server %s, which %s".formatted(nameOf(member, picture), why)));
        }
        return Optional.empty();
    }

    private @Nullable String reasonToRemove(Member member, Picture picture) {
        Report report = picture.reports.get(member.id());
        if (report != null) return report.leaving() ? "is leaving" : null;
        if (picture.left.contains(member.id())) return "has left";
        boolean isReplaced = picture.reports.keySet().stream()
                .map(picture.servers::get)
                .anyMatch(
                        other -> other != null && other.about().rpc().toString().equals(member.address()));
        if (isReplaced) return "has given its address to a new server";
        KnownServer known = picture.servers.get(member.id());
        boolean isDead = (known == null || !known.isAlive())
                && silenceOf(member, picture).compareTo(DEAD_AFTER) >= 0;
        boolean canSpare = !member.voter() || picture.log.voters().size() > picture.settings.minQuorum();
        return isDead && canSpare && picture.settings.cleanupDeadServers() ? "is dead" : null;
    }

    private Optional<Step> addition(Picture picture) {
        for (KnownServer server : picture.servers.values()) {
            Advertisement about = server.about();
            Report report = picture.reports.get(about.id());
            if (report == null
                    || report.enrolment() == null
                    || report.leaving()
                    || picture.log.member(about.id()).isPresent()) continue;
            String obstacle = obstacle(report, picture);
            if (obstacle == null) {
                List<Member> more = new ArrayList<>(picture.log.members());
                more.add(new Member(about.id(), about.rpc().toString(), false));
                return Optional.of(
                        new Step(more, "adding server " + about.name() + ", with no vote until it is stable"));
            }
            if (refused.add(about.id())) LOG.error("server {} cannot be added: {}", about.name(), obstacle);
        }
        return Optional.empty();
    }

    private static @Nullable String obstacle(Report report, Picture picture) {
        if (!report.belongsTo(picture.cluster)) {
            return "it holds the log of another cluster. Empty its data_dir, and do not give it bootstrap_expect = 1";
        }
        if (report.featureLevel() >= picture.featureLevel) return null;
        return "it supports feature level %d, and the cluster uses %d. Upgrade it"
                .formatted(report.featureLevel(), picture.featureLevel);
    }

    private Optional<Step> promotion(Picture picture) {
        for (Member member : picture.log.members()) {
            Spell spell = spells.get(member.id());
            if (member.voter() || spell == null || !spell.healthy) continue;
            if (spell.since.plus(picture.settings.serverStabilizationTime()).isAfter(picture.now)) continue;
            List<Member> promoted = picture.log.members().stream()
                    .map(other -> other.equals(member) ? new Member(member.id(), member.address(), true) : other)
                    .toList();
            return Optional.of(new Step(promoted, "giving server " + nameOf(member, picture) + " a vote"));
        }
        return Optional.empty();
    }

    private Duration silenceOf(Member member, Picture picture) {
        return Duration.between(lastAnswered.getOrDefault(member.id(), picture.now), picture.now);
    }

    private static String nameOf(Member member, Picture picture) {
        KnownServer known = picture.servers.get(member.id());
        return known == null ? member.id() : known.about().name();
    }
}
