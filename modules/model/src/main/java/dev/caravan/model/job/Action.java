package dev.caravan.model.job;

import dev.caravan.model.schema.Label;
import dev.caravan.model.schema.Required;
import java.util.List;

/** A command that operators may run inside the task by name. */
public record Action(
        @Label String name, @Required(toParse = true) String command, List<String> args) {}
