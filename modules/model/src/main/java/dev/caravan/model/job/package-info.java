/**
 * The job specification: one record for each block of a job file.
 *
 * <p>Null means "left out". Nullness is declared for <em>admitted</em> jobs, which are all that the state, the scheduler
 * and nodes see; in a job that was only parsed, any box, duration or record may still be null. Strings and collections
 * never are. The first paragraph and the parameters of each record's Javadoc make up {@code docs/job-reference.md}.
 */
@NullWhenEmpty
@NullMarked
package dev.caravan.model.job;

import dev.caravan.model.codec.NullWhenEmpty;
import org.jspecify.annotations.NullMarked;
