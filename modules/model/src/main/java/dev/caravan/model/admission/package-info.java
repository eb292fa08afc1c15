/** Turns a job as it was submitted into the job that is stored and run. */
@NullMarked
package dev.caravan.model.admission;

import org.jspecify.annotations.NullMarked;
