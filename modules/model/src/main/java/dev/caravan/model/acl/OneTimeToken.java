package dev.caravan.model.acl;

import java.time.Instant;

/** Stands for a token in a link, where its secret must not go. It can be exchanged for that token once. */
public record OneTimeToken(
        String oneTimeSecretId, String accessorId, Instant expiresAt, long createIndex, long modifyIndex) {
    @Override
    public String toString() {
        return "one-time token for " + accessorId;
    }
}
