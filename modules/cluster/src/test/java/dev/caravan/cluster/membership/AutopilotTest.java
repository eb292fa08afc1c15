package dev.caravan.cluster.membership;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.cluster.Enrolment;
import dev.caravan.cluster.LogStatus;
import dev.caravan.cluster.Member;
import dev.caravan.cluster.gossip.Advertisement;
import dev.caravan.cluster.gossip.KnownServer;
import dev.caravan.model.cluster.AutopilotConfiguration;
import dev.caravan.model.cluster.AutopilotHealth;
import dev.caravan.text.HostPort;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AutopilotTest {
    private static final Enrolment OURS = new Enrolment("a", List.of());

    private final Autopilot autopilot = new Autopilot(Duration.ofMillis(500));
    private final Map<String, KnownServer> servers = new TreeMap<>();
    private final Map<String, Report> reports = new TreeMap<>();
    private final Set<String> left = new HashSet<>();
    private List<Member> members = new ArrayList<>();
    private AutopilotConfiguration settings = AutopilotConfiguration.DEFAULT;
    private Instant now = Instant.EPOCH;
    private AutopilotHealth health;

    @BeforeEach
    void threeVoters() {
        for (String id : List.of("a", "b", "c")) {
            appear(id, id, OURS, 2);
            members.add(new Member(id, id + ":1", true));
        }
        pass(1);
    }

    private void appear(String id, String host, Enrolment enrolment, int level) {
        HostPort address = new HostPort(host, 1);
        var about = new Advertisement(id + ".r", id, "r", "dc", address, address, 3, "", level);
        servers.put(id, new KnownServer(about, KnownServer.Status.ALIVE, Duration.ZERO));
        reports.put(id, new Report(id, enrolment, false, level, 5, 1000, Duration.ZERO));
    }

    private void rumoredDead(String id) {
        servers.put(id, new KnownServer(servers.get(id).about(), KnownServer.Status.FAILED, Duration.ofHours(1)));
    }

    private void die(String id) {
        rumoredDead(id);
        reports.remove(id);
    }

    private Autopilot.Picture picture() {
        var log = new LogStatus(
                "a",
                "Leader",
                Optional.of(members.getFirst()),
                List.copyOf(members),
                Duration.ZERO,
                5,
                1000,
                1000,
                1000,
                0);
        return new Autopilot.Picture("a", log, servers, left, reports, settings, 2, now);
    }

    private void pass(int seconds) {
        for (int i = 0; i < seconds; i++) {
            now = now.plusSeconds(1);
            health = autopilot.judge(picture());
            autopilot.nextStep(picture()).ifPresent(step -> members = step.members());
        }
    }

    private String membership() {
        return members.stream()
                .map(member -> member.id() + (member.voter() ? "" : "?"))
                .collect(joining(" "));
    }

    @Test
    void newServerVotesOnlyAfterAnUnbrokenSpellOfHealth() {
        appear("d", "d", OURS, 2);
        pass(8);
        assertThat(membership()).isEqualTo("a b c d?");

        reports.put("d", new Report("d", OURS, false, 2, 5, 100, Duration.ZERO));
        pass(1);
        assertThat(health.healthy()).isFalse();
        appear("d", "d", OURS, 2);
        pass(10);
        assertThat(membership()).isEqualTo("a b c d?");
        pass(1);
        assertThat(membership()).isEqualTo("a b c d");
    }

    @Test
    void deadServerIsRemovedOnceARestartWouldBeOver() {
        assertThat(health.failureTolerance()).isOne();
        die("c");
        pass(14);
        assertThat(health.failureTolerance()).isZero();
        assertThat(membership()).isEqualTo("a b c");
        pass(1);
        assertThat(membership()).isEqualTo("a b");
    }

    @Test
    void settingsKeepADeadServerButNotOneThatLeft() {
        die("c");
        settings = settings.withMinQuorum(3);
        pass(60);
        settings = settings.withMinQuorum(0).withCleanupDeadServers(false);
        pass(60);
        assertThat(membership()).isEqualTo("a b c");
        left.add("c");
        pass(1);
        assertThat(membership()).isEqualTo("a b");
    }

    @Test
    void gossipAloneRemovesNobodyWhoStillAnswers() {
        rumoredDead("b");
        left.add("c");
        pass(60);
        assertThat(membership()).isEqualTo("a b c");
    }

    @Test
    void rebuiltServerTakesThePlaceOfItsOldSelf() {
        settings = settings.withCleanupDeadServers(false);
        die("c");
        appear("c2", "c", OURS, 2);
        pass(2);
        assertThat(membership()).isEqualTo("a b c2?");
    }

    @Test
    void serverOfAnotherClusterOrAnOlderLevelIsNeverAdded() {
        appear("foreign", "f", new Enrolment("foreign", List.of()), 2);
        appear("old", "o", OURS, 1);
        pass(60);
        assertThat(membership()).isEqualTo("a b c");
    }

    @Test
    void commonLevelIsTheLowestAndWaitsForEveryMember() {
        appear("b", "b", OURS, 1);
        assertThat(Autopilot.commonFeatureLevel(picture())).isOne();
        die("b");
        assertThat(Autopilot.commonFeatureLevel(picture())).isZero();
    }
}
