package dev.caravan.cluster.gossip;

import static dev.caravan.cluster.gossip.KnownServer.Status.ALIVE;
import static dev.caravan.cluster.gossip.KnownServer.Status.FAILED;
import static dev.caravan.cluster.gossip.KnownServer.Status.LEFT;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.caravan.text.HostPort;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MemberTableTest {
    private long millis;
    private final MemberTable a = table("a", "a", 1);
    private final MemberTable b = table("b", "b", 2);
    private final MemberTable c = table("c", "c", 3);

    private MemberTable table(String name, String id, int port) {
        HostPort address = new HostPort("host", port);
        return new MemberTable(
                new Advertisement(name, id, "r", "dc", address, address, 3, "", 1), millis, () -> millis);
    }

    private static void swap(MemberTable one, MemberTable other) {
        other.merge(one.rumors());
        one.merge(other.rumors());
    }

    /** Each speaks only to its neighbours in the list. */
    private void rounds(int count, MemberTable... chain) {
        for (int round = 0; round < count; round++) {
            millis += 1000;
            for (MemberTable table : chain) table.beat();
            for (int i = 1; i < chain.length; i++) swap(chain[i - 1], chain[i]);
        }
    }

    private static Map<String, KnownServer.Status> view(MemberTable table) {
        return table.servers().stream().collect(toMap(server -> server.about().name(), KnownServer::status));
    }

    @Test
    void serverThatOnlyAThirdCanReachStaysAlive() {
        rounds(30, a, b, c);
        assertThat(view(a)).containsOnly(entry("a", ALIVE), entry("b", ALIVE), entry("c", ALIVE));
    }

    @Test
    void silentServerHasFailedAlsoForOneThatHearsOfItLater() {
        rounds(3, a, b);
        rounds(8, a);
        MemberTable late = table("late", "late", 4);
        swap(a, late);
        assertThat(view(late)).containsEntry("b", FAILED);
    }

    @Test
    void ownPauseCondemnsNobody() {
        rounds(3, a, b);
        millis += 60_000;
        assertThat(view(a)).containsEntry("b", ALIVE);
    }

    @Test
    void forcedLeaveHoldsForTheDeadAndNotForTheLiving() {
        rounds(3, a, b, c);
        rounds(8, a, b);
        a.forceLeave("b", false);
        a.forceLeave("c", false);
        rounds(2, a, b);
        assertThat(view(b)).containsOnly(entry("a", ALIVE), entry("b", ALIVE), entry("c", LEFT));
        assertThat(view(a)).isEqualTo(view(b));

        b.forceLeave("c", true);
        rounds(2, a, b);
        assertThat(view(a)).containsOnlyKeys("a", "b");
        assertThat(a.idsThatLeft()).containsExactly("c");
    }

    @Test
    void serverThatLeftComesBackEvenIfItsClockWentBack() {
        millis = 50_000;
        MemberTable first = table("x", "x", 9);
        rounds(3, a, first);
        first.leave();
        swap(a, first);
        HostPort address = new HostPort("host", 9);
        MemberTable again =
                new MemberTable(new Advertisement("x", "x", "r", "dc", address, address, 3, "", 1), 0, () -> millis);
        rounds(2, a, again);
        assertThat(view(a)).containsEntry("x", ALIVE);
    }

    @Test
    void nameStaysWithItsFirstLiveHolder() {
        rounds(2, a, b);
        MemberTable namesake = table("b", "other", 7);
        rounds(3, b, a, namesake);
        assertThat(a.servers()).extracting(server -> server.about().id()).containsExactly("a", "b");
        rounds(10, a, namesake);
        assertThat(a.servers()).extracting(server -> server.about().id()).containsExactly("a", "other");
    }
}
