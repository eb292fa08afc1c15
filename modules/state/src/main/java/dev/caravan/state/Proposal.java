package dev.caravan.state;

import dev.caravan.model.Id;
import dev.caravan.state.command.Command;
import java.time.Instant;

/**
 * A command as it stands in the log, with all that would otherwise differ between servers.
 *
 * @param seed the source of every ID that the command makes
 */
public record Proposal(Command command, Instant time, Id seed) {}
