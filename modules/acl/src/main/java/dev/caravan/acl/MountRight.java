package dev.caravan.acl;

/** How a policy can allow a job to mount a host volume. */
public enum MountRight {
    MOUNT_READONLY,
    MOUNT_READWRITE
}
