package dev.caravan.model.identity;

import java.time.Duration;

/** @param ttl from when it was signed; zero if it never expires */
public record SignedIdentity(String jwt, Duration ttl) {
    /** Keeps the token out of logs. */
    @Override
    public String toString() {
        return "SignedIdentity";
    }
}
