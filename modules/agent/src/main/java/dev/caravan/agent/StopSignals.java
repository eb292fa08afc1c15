package dev.caravan.agent;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** SIGINT and SIGTERM as a value to wait on. A shutdown hook would not do, since SIGHUP runs those too. */
public final class StopSignals {
    private StopSignals() {}

    /** Completes with the exit status at the first signal. A second one ends the process at once. */
    public static CompletableFuture<Integer> await() {
        return await(_ -> {});
    }

    /** @param first is told the name of the first signal, before the status completes */
    static CompletableFuture<Integer> await(Consumer<String> first) {
        AtomicBoolean signalled = new AtomicBoolean();
        CompletableFuture<Integer> status = new CompletableFuture<>();
        for (String name : List.of("INT", "TERM")) {
            handle(name, () -> {
                if (signalled.getAndSet(true)) Runtime.getRuntime().halt(1);
                first.accept(name);
                status.complete(0);
            });
        }
        // Until there is something to reload, it must not end the process.
        onHangUp(() -> {});
        return status;
    }

    /** Runs the action, on a thread of its own, at every SIGHUP. */
    static void onHangUp(Runnable action) {
        handle("HUP", action);
    }

    /** Likewise for SIGUSR1. */
    static void onUserSignal(Runnable action) {
        handle("USR1", action);
    }

    /** The JDK offers only sun.misc.Signal for this, and javac gives a warning on it that cannot be turned off. */
    private static void handle(String name, Runnable action) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            MethodHandle run = MethodHandles.publicLookup()
                    .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                    .bindTo(action);
            signal.getMethod("handle", signal, handler)
                    .invoke(
                            null,
                            signal.getConstructor(String.class).newInstance(name),
                            MethodHandleProxies.asInterfaceInstance(
                                    handler, MethodHandles.dropArguments(run, 0, signal)));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot handle SIG" + name, e);
        }
    }
}
