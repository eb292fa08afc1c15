package dev.caravan.drivers;

import java.time.Duration;

/** What a task's processes hold now, and the CPU time that they have had so far. */
public record TaskUsage(long residentBytes, long swapBytes, Duration userTime, Duration systemTime) {}
