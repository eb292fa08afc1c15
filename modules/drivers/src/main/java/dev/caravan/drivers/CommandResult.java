package dev.caravan.drivers;

/** How a command that ran inside a task ended, and the end of what it printed. */
public record CommandResult(int exitCode, String output) {}
