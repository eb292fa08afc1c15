package dev.caravan.linux;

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

    boolean has(int bit) {
        return (mask >>> bit & 1) != 0;
    }
}
