package dev.caravan.linux;

/** The numbers that differ between the processors we run on. All but x86-64 use the kernel's generic tables. */
final class Architecture {
    private static final boolean X86 = "amd64".equals(System.getProperty("os.arch"));
    private static final boolean ARM = "aarch64".equals(System.getProperty("os.arch"));

    static final int SYS_SETGROUPS = X86 ? 116 : 159;
    static final int SYS_SETRESUID = X86 ? 117 : 147;
    static final int SYS_SETRESGID = X86 ? 119 : 149;
    static final int SYS_GETTID = X86 ? 186 : 178;
    static final int SYS_PIVOT_ROOT = X86 ? 155 : 41;
    static final int SYS_MKNODAT = X86 ? 259 : 33;
    static final int SYS_CAPSET = X86 ? 126 : 91;
    static final int SYS_PIDFD_OPEN = 434;

    static final int O_DIRECTORY = ARM ? 0x4000 : 0x10000;
    static final int O_NOFOLLOW = ARM ? 0x8000 : 0x20000;

    /** x86-64 packs {@code struct epoll_event}. */
    static final int EPOLL_DATA_OFFSET = X86 ? 4 : 8;

    private Architecture() {}
}
