package dev.caravan.cli.node;

import dev.caravan.cli.output.Fields;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import dev.caravan.model.codec.Json;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a machine uses now, as far as the commands show it.
 *
 * @param uptime in seconds
 */
record HostUsage(
        Memory memory,
        @Json("CPU") List<Core> cores,
        List<Disk> diskStats,
        @Nullable Disk allocDirStats,
        long uptime,
        @Json("CPUTicksConsumed") double usedMhz) {
    record Memory(long total, long available, long used, long free) {}

    record Core(@Json("CPU") String name, double user, double system, double idle) {}

    record Disk(
            String device,
            String mountpoint,
            long size,
            long used,
            long available,
            double usedPercent,
            double inodesUsedPercent) {}

    void printInDetail(Terminal terminal) {
        terminal.section(
                "CPU Stats",
                cores.stream()
                        .map(core -> new Fields()
                                .add("CPU", core.name())
                                .add("User", Text.percent(core.user()))
                                .add("System", Text.percent(core.system()))
                                .add("Idle", Text.percent(core.idle()))
                                .toString())
                        .collect(Collectors.joining("\n\n")));
        terminal.section(
                "Memory Stats",
                new Fields()
                        .add("Total", Text.bytes(memory.total()))
                        .add("Available", Text.bytes(memory.available()))
                        .add("Used", Text.bytes(memory.used()))
                        .add("Free", Text.bytes(memory.free())));
        terminal.section(
                "Disk Stats",
                diskStats.stream()
                        .map(disk -> new Fields()
                                .add("Device", disk.device())
                                .add("MountPoint", disk.mountpoint())
                                .add("Size", Text.bytes(disk.size()))
                                .add("Used", Text.bytes(disk.used()))
                                .add("Available", Text.bytes(disk.available()))
                                .add("Used Percent", Text.percent(disk.usedPercent()))
                                .add("Inodes Percent", Text.percent(disk.inodesUsedPercent()))
                                .toString())
                        .collect(Collectors.joining("\n\n")));
    }
}
