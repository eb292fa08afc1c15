package dev.caravan.drivers.exec;

import dev.caravan.drivers.Fingerprint;
import dev.caravan.drivers.Options;
import java.nio.file.Path;
import java.util.List;

/** All that differs between the drivers that use a sandbox: what they run in it. */
sealed interface Program permits AnyProgram, JavaProgram {
    /** Whether this machine has what it takes, given that sandboxes work. */
    Fingerprint fingerprint();

    /** Reads the options that say what to run, and returns the command line. */
    List<String> read(Options options);

    /** Folders of the host that it needs, whatever {@code chroot_env} says. */
    List<Path> folders();
}
