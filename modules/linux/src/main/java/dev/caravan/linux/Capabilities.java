package dev.caravan.linux;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** A set of Linux capabilities, as the kernel's mask. */
public record Capabilities(long mask) {
    /** In the order of their bits. */
    private static final List<String> NAMES = KernelFiles.words("""
            chown dac_override dac_read_search fowner fsetid kill setgid setuid setpcap linux_immutable
            net_bind_service net_broadcast net_admin net_raw ipc_lock ipc_owner sys_module sys_rawio sys_chroot
            sys_ptrace sys_pacct sys_admin sys_boot sys_nice sys_resource sys_time sys_tty_config mknod lease
            audit_write audit_control setfcap mac_override mac_admin syslog wake_alarm block_suspend audit_read
            perfmon bpf checkpoint_restore""");

    private static final int PR_SET_DUMPABLE = 4;
    private static final int PR_SET_KEEPCAPS = 8;
    private static final int PR_CAPBSET_READ = 23;
    private static final int PR_CAPBSET_DROP = 24;
    private static final int PR_SET_NO_NEW_PRIVS = 38;
    private static final int PR_CAP_AMBIENT = 47;
    private static final int PR_CAP_AMBIENT_RAISE = 2;
    private static final int VERSION_3 = 0x20080522;

    public static final Capabilities NONE = new Capabilities(0);
    public static final Capabilities ALL = new Capabilities((1L << NAMES.size()) - 1);

    /** Finds a name such as {@code net_raw} or {@code CAP_NET_RAW}, or {@code all}. */
    public static Optional<Capabilities> named(String name) {
        String plain = name.strip().toLowerCase(Locale.ROOT).replaceFirst("^cap_", "");
        if (plain.equals("all")) return Optional.of(ALL);
        return NAMES.contains(plain) ? Optional.of(new Capabilities(1L << NAMES.indexOf(plain))) : Optional.empty();
    }

    /** For names that are known to be right. */
    public static Capabilities of(String names) {
        return KernelFiles.words(names).stream()
                .map(name -> named(name).orElseThrow())
                .reduce(NONE, Capabilities::plus);
    }

    /** Those that this process has. */
    public static Capabilities held() {
        String hex = KernelFiles.field(Path.of("/proc/self/status"), "CapEff:").orElse("0");
        return new Capabilities(Long.parseUnsignedLong(hex, 16));
    }

    public Capabilities plus(Capabilities other) {
        return new Capabilities(mask | other.mask);
    }

    public Capabilities minus(Capabilities other) {
        return new Capabilities(mask & ~other.mask);
    }

    public Capabilities within(Capabilities other) {
        return new Capabilities(mask & other.mask);
    }

    public boolean isEmpty() {
        return mask == 0;
    }

    /** In lower case, with no prefix. */
    public List<String> names() {
        return IntStream.range(0, NAMES.size())
                .filter(this::has)
                .mapToObj(NAMES::get)
                .toList();
    }

    /** Takes all others from the calling thread and its children for good. Call it before changing the user. */
    void boundThisThread() throws SystemCallException {
        // Until its exec a child shares our memory, which its neighbours in a task must not reach.
        Libc.call("refuse debuggers", "prctl", PR_SET_DUMPABLE, 0);
        for (int bit = 0; (int) Libc.invoke("prctl", PR_CAPBSET_READ, bit) >= 0; bit++) {
            if (!has(bit)) Libc.call("drop a capability", "prctl", PR_CAPBSET_DROP, bit);
        }
        Libc.call("keep capabilities", "prctl", PR_SET_KEEPCAPS, 1);
    }

    /** Leaves the calling thread with exactly these, which its programs keep whoever they run as. */
    void assumeOnThisThread() throws SystemCallException {
        try (var arena = Arena.ofConfined()) {
            int low = (int) mask;
            int high = (int) (mask >>> Integer.SIZE);
            long header = arena.allocateFrom(JAVA_INT, VERSION_3, 0).address();
            long sets = arena.allocateFrom(JAVA_INT, low, low, low, high, high, high)
                    .address();
            Libc.call("set capabilities", "syscall", Architecture.SYS_CAPSET, header, sets);
        }
        for (int bit = 0; bit < Long.SIZE; bit++) {
            if (has(bit)) Libc.call("pass on a capability", "prctl", PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE, bit);
        }
        Libc.call("forgo new privileges", "prctl", PR_SET_NO_NEW_PRIVS, 1);
    }

    private boolean has(int bit) {
        return (mask >>> bit & 1) != 0;
    }
}
