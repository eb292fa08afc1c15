/** The blocks of a job that join its services to Consul's service mesh. The conventions are those of the parent. */
@NullWhenEmpty
@NullMarked
package dev.caravan.model.job.connect;

import dev.caravan.model.codec.NullWhenEmpty;
import org.jspecify.annotations.NullMarked;
