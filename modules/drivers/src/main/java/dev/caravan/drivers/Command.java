package dev.caravan.drivers;

import java.io.OutputStream;
import java.util.List;

/**
 * A further command to run inside a task. Its output is written, on the driver's threads, to streams that the driver
 * does not close.
 *
 * @param terminal whether it gets a terminal, in which case all that it prints goes to {@code stdout}
 */
public record Command(List<String> arguments, boolean terminal, OutputStream stdout, OutputStream stderr) {}
