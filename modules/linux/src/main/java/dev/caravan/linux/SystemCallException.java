package dev.caravan.linux;

import java.io.IOException;

/** A system call that failed, with the C library's words for why. */
public final class SystemCallException extends IOException {
    static final int ENOENT = 2;
    static final int EINTR = 4;
    static final int ECHILD = 10;
    static final int EAGAIN = 11;
    static final int EINVAL = 22;

    private final int errno;

    SystemCallException(String action, int errno) {
        super(action);
        this.errno = errno;
    }

    /** The C library may read its words from files, which a thread in a task's root must not do. */
    @Override
    public String getMessage() {
        return super.getMessage() + ": " + Libc.describe(errno);
    }

    int errno() {
        return errno;
    }
}
