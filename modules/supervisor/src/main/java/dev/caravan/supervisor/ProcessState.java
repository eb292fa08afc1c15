package dev.caravan.supervisor;

/** What has become of a process that the supervisor was asked to start. It only ever moves on from {@code Running}. */
public sealed interface ProcessState {
    record Running(int pid) implements ProcessState {}

    /** It ended by {@code signal}, or with {@code code} if that is 0. */
    record Exited(int code, int signal) implements ProcessState {}

    /** It ended, but nobody saw how: its supervisor had died, or the machine restarted. */
    record Vanished() implements ProcessState {}

    /** It never ran. */
    record Refused(String reason) implements ProcessState {}
}
