package dev.caravan.linux;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The signals that a task can be sent. */
public enum Signal {
    SIGNULL(0),
    SIGHUP(1),
    SIGINT(2),
    SIGQUIT(3),
    SIGILL(4),
    SIGTRAP(5),
    SIGABRT(6),
    SIGIOT(6),
    SIGBUS(7),
    SIGFPE(8),
    SIGKILL(9),
    SIGUSR1(10),
    SIGSEGV(11),
    SIGUSR2(12),
    SIGPIPE(13),
    SIGALRM(14),
    SIGTERM(15),
    SIGCHLD(17),
    SIGCONT(18),
    SIGSTOP(19),
    SIGTSTP(20),
    SIGTTIN(21),
    SIGTTOU(22),
    SIGURG(23),
    SIGXCPU(24),
    SIGXFSZ(25),
    SIGVTALRM(26),
    SIGPROF(27),
    SIGWINCH(28),
    SIGIO(29),
    SIGPWR(30),
    SIGSYS(31);

    private static final int SIG_DFL = 0;

    private final int number;

    Signal(int number) {
        this.number = number;
    }

    /** Finds a signal by a name such as {@code SIGHUP}, in either case and with or without the prefix. */
    public static Optional<Signal> named(String name) {
        String upper = name.toUpperCase(Locale.ROOT);
        String full = upper.startsWith("SIG") ? upper : "SIG" + upper;
        return Arrays.stream(values())
                .filter(signal -> signal.name().equals(full))
                .findFirst();
    }

    /** Sends this signal, and tells whether the process was there to get it. */
    public boolean sendTo(int pid) {
        return pid > 0 && (int) Libc.invoke("kill", pid, number) == 0;
    }

    /** Undoes this process's ignoring of the signal, which it may have inherited, as from {@code nohup}. */
    public void stopIgnoring() {
        Libc.invoke("signal", number, SIG_DFL);
    }

    /** Sends this signal to the process group that {@code leader} founded. */
    public boolean sendToGroup(int leader) {
        return leader > 1 && (int) Libc.invoke("kill", -leader, number) == 0;
    }
}
