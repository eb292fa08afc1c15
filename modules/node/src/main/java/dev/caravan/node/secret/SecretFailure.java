package dev.caravan.node.secret;

import dev.caravan.model.job.Secret;

/** Why a {@code secret} block cannot be met, in words for the job's author. */
public final class SecretFailure extends Exception {
    SecretFailure(Secret secret, String reason) {
        super("secret \"" + secret.name() + "\": " + reason);
    }
}
