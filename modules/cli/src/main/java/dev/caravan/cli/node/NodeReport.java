package dev.caravan.cli.node;

import dev.caravan.cli.alloc.Allocations;
import dev.caravan.cli.alloc.ResourceUsage;
import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.client.ApiException;
import dev.caravan.cli.command.Verbose;
import dev.caravan.cli.output.Fields;
import dev.caravan.cli.output.Table;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import dev.caravan.cli.output.Times;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.node.DrainStrategy;
import dev.caravan.model.node.DriverInfo;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.model.view.AllocationView;
import dev.caravan.model.view.ResourcesView;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What {@code node status} says about one node. */
record NodeReport(ApiClient api, Terminal terminal, Verbose verbose, Node node) {
    void print(boolean brief, boolean withStats) {
        Optional<HostUsage> host = brief ? Optional.empty() : hostUsage();
        List<AllocationView> allocations = Nodes.allocations(api, node.id());
        terminal.println(summary(host));
        if (!brief) {
            if (verbose.isOn()) printFacilities();
            terminal.section(
                    "Node Events",
                    Table.<Node.Event>of(node.events().reversed())
                            .column("Time", Node.Event::timestamp)
                            .column("Subsystem", Node.Event::subsystem)
                            .column("Message", Node.Event::message)
                            .columnIf(
                                    verbose.isOn(),
                                    "Details",
                                    event -> event.details().entrySet()));
            printAllocated(allocations);
            host.ifPresent(usage -> printUsage(usage, allocations));
            if (withStats) host.ifPresent(usage -> usage.printInDetail(terminal));
        }
        terminal.section(
                "Allocations",
                Allocations.table(allocations.stream().map(Allocations::stubOf).toList(), verbose));
        if (verbose.isOn()) {
            terminal.section("Attributes", Fields.of(node.profile().attributes()));
            terminal.section("Meta", Fields.of(node.profile().meta()));
        }
    }

    private Optional<HostUsage> hostUsage() {
        if (node.status() != Node.Status.READY) return Optional.empty();
        try {
            return Optional.of(
                    api.at("/v1/client/stats").with("node_id", node.id()).get(HostUsage.class));
        } catch (ApiException e) {
            terminal.warn("The node did not tell what it uses: " + e.getMessage());
            return Optional.empty();
        }
    }

    private Fields summary(Optional<HostUsage> host) {
        NodeProfile profile = node.profile();
        Fields fields = new Fields()
                .add("ID", profile.id())
                .add("Name", profile.name())
                .add("Node Pool", profile.nodePool())
                .add("Class", profile.nodeClass())
                .add("DC", profile.datacenter())
                .add("Drain", drain())
                .add("Eligibility", node.schedulingEligibility())
                .add("Status", node.status());
        host.ifPresent(usage -> fields.add("Uptime", Duration.ofSeconds(usage.uptime())));
        return fields.add("Host Volumes", profile.hostVolumes().keySet())
                .add("Host Networks", profile.hostNetworks().keySet())
                .add(
                        "Driver Status",
                        profile.drivers().entrySet().stream()
                                .filter(driver -> driver.getValue().detected())
                                .map(driver ->
                                        driver.getKey() + (driver.getValue().healthy() ? "" : " (unhealthy)"))
                                .toList());
    }

    private String drain() {
        DrainStrategy drain = node.drainStrategy();
        if (drain == null) return "false";
        String deadline =
                drain.forceDeadline() == null ? "no deadline" : Times.format(drain.forceDeadline()) + " deadline";
        return "true; " + (drain.deadline().isNegative() ? "force drain" : deadline)
                + (drain.ignoreSystemJobs() ? "; ignoring system jobs" : "");
    }

    private void printFacilities() {
        NodeProfile profile = node.profile();
        if (!profile.hostVolumes().isEmpty()) {
            terminal.section(
                    "Host Volumes",
                    Table.<NodeProfile.HostVolume>of(profile.hostVolumes().values())
                            .column("Name", NodeProfile.HostVolume::name)
                            .column("ReadOnly", NodeProfile.HostVolume::readOnly)
                            .column("Source", NodeProfile.HostVolume::path));
        }
        if (!profile.hostNetworks().isEmpty()) {
            terminal.section(
                    "Host Networks",
                    Table.<NodeProfile.HostNetwork>of(profile.hostNetworks().values())
                            .column("Name", NodeProfile.HostNetwork::name)
                            .column("CIDR", NodeProfile.HostNetwork::cidr)
                            .column("Interface", NodeProfile.HostNetwork::device)
                            .column("ReservedPorts", NodeProfile.HostNetwork::reservedPorts));
        }
        terminal.section(
                "Drivers",
                Table.<Map.Entry<String, DriverInfo>>of(profile.drivers().entrySet())
                        .column("Driver", Map.Entry::getKey)
                        .column("Detected", driver -> driver.getValue().detected())
                        .column("Healthy", driver -> driver.getValue().healthy())
                        .column("Message", driver -> driver.getValue().healthDescription())
                        .column("Time", driver -> driver.getValue().updateTime()));
    }

    private void printAllocated(List<AllocationView> allocations) {
        NodeProfile profile = node.profile();
        List<ResourcesView.Flat> held = allocations.stream()
                .filter(allocation -> !allocation.stub().clientStatus().hasEnded())
                .map(AllocationView::resources)
                .toList();
        terminal.section(
                "Allocated Resources",
                Table.single()
                        .cell(
                                "CPU",
                                held.stream().mapToLong(ResourcesView.Flat::cpu).sum() + "/" + profile.usableCpuMhz()
                                        + " MHz")
                        .cell(
                                "Memory",
                                Text.mebibytes(held.stream()
                                                .mapToLong(ResourcesView.Flat::memoryMb)
                                                .sum()) + "/" + Text.mebibytes(profile.usableMemoryMb()))
                        .cell(
                                "Disk",
                                Text.mebibytes(held.stream()
                                                .mapToLong(ResourcesView.Flat::diskMb)
                                                .sum()) + "/" + Text.mebibytes(profile.usableDiskMb()))
                        .cell(
                                "Alloc Count",
                                held.size() + (profile.nodeMaxAllocs() > 0 ? "/" + profile.nodeMaxAllocs() : "")));
    }

    private void printUsage(HostUsage host, List<AllocationView> allocations) {
        NodeProfile profile = node.profile();
        List<ResourceUsage.Sample> samples = allocations.stream()
                .filter(allocation -> allocation.stub().clientStatus() == ClientStatus.RUNNING)
                .flatMap(allocation -> ResourceUsage.of(api, allocation.stub().id()).stream())
                .map(ResourceUsage::resourceUsage)
                .toList();
        long usedMhz = (long) samples.stream()
                .mapToDouble(sample -> sample.cpuStats().totalTicks())
                .sum();
        long usedBytes = samples.stream()
                .mapToLong(sample -> sample.memoryStats().used())
                .sum();
        terminal.section(
                "Allocation Resource Utilization",
                Table.single()
                        .cell("CPU", usedMhz + "/" + profile.usableCpuMhz() + " MHz")
                        .cell("Memory", Text.bytes(usedBytes) + "/" + Text.mebibytes(profile.usableMemoryMb())));
        HostUsage.Disk disk = host.allocDirStats();
        terminal.section(
                "Host Resource Utilization",
                Table.single()
                        .cell(
                                "CPU",
                                (long) host.usedMhz() + "/"
                                        + profile.nodeResources().cpu().cpuShares() + " MHz")
                        .cell(
                                "Memory",
                                Text.bytes(host.memory().used()) + "/"
                                        + Text.bytes(host.memory().total()))
                        .cell("Disk", disk == null ? "" : Text.bytes(disk.used()) + "/" + Text.bytes(disk.size())));
    }
}
