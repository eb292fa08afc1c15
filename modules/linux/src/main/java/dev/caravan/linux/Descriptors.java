package dev.caravan.linux;

import java.util.ArrayList;
import java.util.List;

/** Descriptors that are closed together. */
public final class Descriptors implements AutoCloseable {
    private final List<Descriptor> open = new ArrayList<>();

    public Descriptor add(Descriptor descriptor) {
        open.add(descriptor);
        return descriptor;
    }

    /** Closes one of them ahead of the rest, unless that was done already. */
    public void close(Descriptor descriptor) {
        if (open.remove(descriptor)) descriptor.close();
    }

    @Override
    public void close() {
        for (Descriptor descriptor : open) descriptor.close();
        open.clear();
    }
}
