package dev.caravan.agent;

import dev.caravan.linux.Signal;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** The signals that this process is sent. */
final class Signals {
    private Signals() {}

    /** Runs the action, on a thread of its own, each time the signal comes. */
    static void handle(Signal signal, Runnable action) {
        try {
            if (register(signal, action)) return;
            // The JVM leaves alone what the parent had it ignore, as nohup does SIGHUP and a script's & does SIGINT.
            signal.stopIgnoring();
            register(signal, action);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot handle " + signal, e);
        }
    }

    /**
     * The JDK offers only sun.misc.Signal for this, and javac gives a warning on it that cannot be turned off.
     *
     * @return false if the signal was being ignored
     */
    private static boolean register(Signal signal, Runnable action) throws ReflectiveOperationException {
        Class<?> type = Class.forName("sun.misc.Signal");
        Class<?> handler = Class.forName("sun.misc.SignalHandler");
        MethodHandle run = MethodHandles.publicLookup()
                .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                .bindTo(action);
        Object earlier = type.getMethod("handle", type, handler)
                .invoke(
                        null,
                        type.getConstructor(String.class)
                                .newInstance(signal.name().substring("SIG".length())),
                        MethodHandleProxies.asInterfaceInstance(handler, MethodHandles.dropArguments(run, 0, type)));
        return !handler.getField("SIG_IGN").get(null).equals(earlier);
    }
}
