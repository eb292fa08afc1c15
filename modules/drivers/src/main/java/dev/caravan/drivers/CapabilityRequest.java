package dev.caravan.drivers;

import dev.caravan.linux.Capabilities;
import java.util.Optional;

/** A task's {@code cap_add} and {@code cap_drop}. */
public record CapabilityRequest(Capabilities added, Capabilities dropped) {
    /** What an operator allows, and a task gets, unless they say otherwise. */
    public static final Capabilities USUAL = Capabilities.of("""
            audit_write chown dac_override fowner fsetid kill mknod net_bind_service setfcap setgid setpcap setuid
            sys_chroot""");

    public static CapabilityRequest read(Options task) {
        return new CapabilityRequest(
                capabilities(task, "cap_add", Capabilities.NONE), capabilities(task, "cap_drop", Capabilities.NONE));
    }

    /** The operator's {@code allow_caps}. */
    public static Capabilities readAllowed(Options plugin) {
        return capabilities(plugin, "allow_caps", USUAL);
    }

    /** What the task gets, starting from as much of {@code base} as is allowed. */
    public Capabilities grant(Capabilities base, Capabilities allowed) throws DriverException {
        Capabilities refused = added.minus(allowed);
        if (!refused.isEmpty()) {
            throw DriverException.permanent(
                    "this node's allow_caps does not allow the capabilities " + String.join(", ", refused.names()));
        }
        if (added.equals(Capabilities.ALL) && !dropped.equals(Capabilities.ALL)) return added.minus(dropped);
        return base.within(allowed).minus(dropped).plus(added);
    }

    private static Capabilities capabilities(Options options, String option, Capabilities fallback) {
        Capabilities all = options.has(option) ? Capabilities.NONE : fallback;
        for (String name : options.texts(option)) {
            Optional<Capabilities> found = Capabilities.named(name);
            if (found.isPresent()) all = all.plus(found.get());
            else options.reject(option, "names \"" + name + "\", which is not a capability");
        }
        return all;
    }
}
