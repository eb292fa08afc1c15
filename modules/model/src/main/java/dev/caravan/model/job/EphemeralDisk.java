package dev.caravan.model.job;

import dev.caravan.model.schema.Default;
import dev.caravan.model.schema.Hcl;
import dev.caravan.model.schema.Range;

/**
 * The disk space of an allocation's folder.
 *
 * @param sizeMb in MiB
 * @param sticky prefer the same node for a replacement, and keep the data there
 * @param migrate also move the data to another node
 */
public record EphemeralDisk(
        @Hcl("size") @Default("300") @Range(min = 10) Integer sizeMb,
        @Default("false") Boolean sticky,
        @Default("false") Boolean migrate) {}
