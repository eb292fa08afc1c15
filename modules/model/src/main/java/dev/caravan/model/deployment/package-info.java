/** Deployments: the rollout of one version of a job. */
@NullMarked
package dev.caravan.model.deployment;

import org.jspecify.annotations.NullMarked;
