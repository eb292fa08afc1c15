package dev.caravan.model.identity;

/**
 * What a node proves itself with.
 *
 * @param secret made by the node, and bound to its ID when it first registers
 * @param introductionToken empty if it has none
 */
public record NodeCredentials(String secret, String introductionToken) {
    /** Keeps both out of logs. */
    @Override
    public String toString() {
        return "NodeCredentials";
    }
}
