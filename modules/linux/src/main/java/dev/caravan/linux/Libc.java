package dev.caravan.linux;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Calls into the C library.
 *
 * <p>Every call goes through one method handle that passes six longs, which on Linux's 64-bit ABIs suits any function
 * of integers and pointers. Linking a handle takes far longer than spawning a process, so we link just the one.
 */
final class Libc {
    private static final StructLayout CALL_STATE = Linker.Option.captureStateLayout();
    private static final long ERRNO_OFFSET = CALL_STATE.byteOffset(MemoryLayout.PathElement.groupElement("errno"));
    private static final MethodHandle DOWNCALL = Linker.nativeLinker()
            .downcallHandle(
                    FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                    Linker.Option.captureCallState("errno"),
                    Linker.Option.firstVariadicArg(1));
    private static final Map<String, MemorySegment> FUNCTIONS = new ConcurrentHashMap<>();
    private static final ThreadLocal<MemorySegment> LAST_CALL =
            ThreadLocal.withInitial(() -> Arena.ofAuto().allocate(CALL_STATE));

    private Libc() {}

    /** Calls a function that returns an int, or -1 with errno set. {@code action} opens the error's message. */
    static int call(String action, String function, long... arguments) throws SystemCallException {
        while (true) {
            int result = (int) invoke(function, arguments);
            if (result != -1) return result;
            int errno = LAST_CALL.get().get(JAVA_INT, ERRNO_OFFSET);
            if (errno != SystemCallException.EINTR) throw new SystemCallException(action, errno);
        }
    }

    /** Calls a function that returns its error number. */
    static void callReturningErrno(String action, String function, long... arguments) throws SystemCallException {
        int errno = (int) invoke(function, arguments);
        if (errno != 0) throw new SystemCallException(action, errno);
    }

    /** Calls a function and leaves its result to the caller. */
    static long invoke(String function, long... arguments) {
        MemorySegment address = FUNCTIONS.computeIfAbsent(function, Libc::find);
        long[] a = Arrays.copyOf(arguments, 6);
        try {
            return (long) DOWNCALL.invokeExact(address, LAST_CALL.get(), a[0], a[1], a[2], a[3], a[4], a[5]);
        } catch (Throwable e) {
            throw new LinkageError("cannot call " + function, e);
        }
    }

    static boolean has(String function) {
        return Linker.nativeLinker().defaultLookup().find(function).isPresent();
    }

    static long string(Arena arena, Object text) {
        return arena.allocateFrom(text.toString()).address();
    }

    static String stringAt(long address) {
        return MemorySegment.ofAddress(address).reinterpret(Integer.MAX_VALUE).getString(0);
    }

    static String describe(int errno) {
        return stringAt(invoke("strerror", errno)).toLowerCase(Locale.ROOT);
    }

    private static MemorySegment find(String function) {
        return Linker.nativeLinker().defaultLookup().findOrThrow(function);
    }
}
