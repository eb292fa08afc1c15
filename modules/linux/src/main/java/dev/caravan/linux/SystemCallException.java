package dev.caravan.linux;

import java.io.IOException;

/** A system call that failed, with the C library's words for why. */
public final class SystemCallException extends IOException {
    static final int EINTR = 4;
    static final int ECHILD = 10;
    static final int EAGAIN = 11;

    private final int errno;

    SystemCallException(String action, int errno) {
        super(action + ": " + Libc.describe(errno));
        this.errno = errno;
    }

    int errno() {
        return errno;
    }
}
