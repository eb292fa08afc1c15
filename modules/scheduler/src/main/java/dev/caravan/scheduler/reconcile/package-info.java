/** What should change for a job: which allocations to stop, update and add. Where they go is not decided here. */
@NullMarked
package dev.caravan.scheduler.reconcile;

import org.jspecify.annotations.NullMarked;
