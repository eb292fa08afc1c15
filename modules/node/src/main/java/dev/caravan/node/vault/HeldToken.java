package dev.caravan.node.vault;

/** A task's Vault token, as it is stored over a restart of the agent. */
public record HeldToken(String secret, boolean renewable, Lease lease) {
    /** Keeps the token out of logs. */
    @Override
    public String toString() {
        return "HeldToken";
    }
}
