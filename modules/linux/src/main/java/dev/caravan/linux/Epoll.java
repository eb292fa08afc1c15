package dev.caravan.linux;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Lets one thread wait for many descriptors. Any thread may add and remove them. */
public final class Epoll {
    private static final int ADD = 1;
    private static final int DELETE = 2;
    private static final int READABLE = 1;
    private static final int EVENT_BYTES = Architecture.EPOLL_DATA_OFFSET + Long.BYTES;
    private static final int MAX_EVENTS = 64;

    private final int number;
    private final MemorySegment events = Arena.ofAuto().allocate((long) EVENT_BYTES * MAX_EVENTS, Long.BYTES);

    public Epoll() throws SystemCallException {
        number = Libc.call("create an epoll set", "epoll_create1", Descriptor.O_CLOEXEC);
    }

    public void add(Descriptor descriptor) throws SystemCallException {
        try (var arena = Arena.ofConfined()) {
            MemorySegment event = arena.allocate(EVENT_BYTES, Long.BYTES);
            event.set(JAVA_INT, 0, READABLE);
            event.set(JAVA_INT, Architecture.EPOLL_DATA_OFFSET, descriptor.number());
            Libc.call("watch a descriptor", "epoll_ctl", number, ADD, descriptor.number(), event.address());
        }
    }

    public void remove(Descriptor descriptor) {
        Libc.invoke("epoll_ctl", number, DELETE, descriptor.number());
    }

    /** Blocks until something is readable, and returns the descriptors' numbers. */
    public int[] awaitReadable() throws SystemCallException {
        int[] ready =
                new int[Libc.call("wait for descriptors", "epoll_wait", number, events.address(), MAX_EVENTS, -1)];
        for (int i = 0; i < ready.length; i++) {
            ready[i] = events.get(JAVA_INT, (long) i * EVENT_BYTES + Architecture.EPOLL_DATA_OFFSET);
        }
        return ready;
    }
}
