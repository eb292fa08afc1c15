package dev.caravan.cli.service;

import dev.caravan.cli.command.Entry;
import dev.caravan.cli.command.Group;
import dev.caravan.cli.command.Program;
import dev.caravan.cli.output.Terminal;

/** The table of {@code service}. */
public final class ServiceCommands {
    private ServiceCommands() {}

    public static Program all(Terminal terminal) {
        return new Group(
                terminal,
                new Entry("delete", "Take one instance out of the catalog", t -> new ServiceDelete(t)),
                new Entry("info", "List a service's instances", t -> new ServiceInfo(t)),
                new Entry("list", "List the services", t -> new ServiceList(t)));
    }
}
