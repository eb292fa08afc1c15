package dev.caravan.server.simulation;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Carries the messages of nodes to the leader. When it is faulty, some are lost, some late and some come twice. */
final class SimulatedNetwork {
    private static final int LONGEST_DELAY_SECONDS = 40;

    private record Message(Instant due, Runnable arrival) {}

    private final SplittableRandom random;
    private final List<Message> underWay = new ArrayList<>();
    private int faultPercent;

    SimulatedNetwork(SplittableRandom random) {
        this.random = random;
    }

    void setFaultPercent(int percent) {
        faultPercent = percent;
    }

    boolean isFaulty() {
        return faultPercent > 0;
    }

    void send(Instant now, Runnable arrival) {
        if (random.nextInt(100) >= faultPercent) {
            underWay.add(new Message(now, arrival));
            return;
        }
        int copies = random.nextInt(3);
        for (int i = 0; i < copies; i++)
            underWay.add(new Message(now.plusSeconds(random.nextInt(LONGEST_DELAY_SECONDS)), arrival));
    }

    void deliver(Instant now) {
        List<Message> due =
                underWay.stream().filter(message -> !message.due().isAfter(now)).toList();
        underWay.removeIf(message -> !message.due().isAfter(now));
        due.forEach(message -> message.arrival().run());
    }
}
