package dev.caravan.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.Id;
import dev.caravan.model.view.VolumeBodies;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;

class HostVolumeTest extends OnAMachine {
    @Test
    void volumesOfBothKindsOfPluginSurviveARestartAndGoWhenDeleted() throws Exception {
        Files.createDirectories(machine.folder.resolve("solo/host_volume_plugins"));
        Path plugin = machine.write("solo/host_volume_plugins/named", """
                #!/bin/sh
                folder=$DHV_VOLUMES_DIR/$DHV_VOLUME_NAME
                case $1 in
                  fingerprint) echo '{"version": "1.0.0"}' ;;
                  create) mkdir -p "$folder" && echo "{\\"path\\": \\"$folder\\", \\"bytes\\": $DHV_CAPACITY_MIN_BYTES}" ;;
                  delete) rmdir "$DHV_CREATED_PATH" ;;
                esac
                """);
        Files.setPosixFilePermissions(plugin, PosixFilePermissions.fromString("rwx------"));
        RunningAgent agent = machine.agent("solo", RunningAgent.SERVER + RunningAgent.client(""))
                .start()
                .withNodes(1);
        machine.write("plain.hcl", "type = \"host\"\nname = \"plain\"\nparameters { mode = \"0750\" }");
        machine.write("sized.hcl", "type = \"host\"\nname = \"sized\"\nplugin_id = \"named\"\ncapacity_min = \"2KiB\"");
        agent.ok("volume", "create", "plain.hcl");
        agent.ok("volume", "create", "sized.hcl");
        assertThat(agent.cli("volume", "create", "plain.hcl").err()).contains("lacks a volume of that name");

        agent.stop();
        agent.start().withNodes(1);
        List<VolumeBodies.View> listed = agent.list("/v1/volumes?type=host", VolumeBodies.View.class);
        assertThat(listed)
                .extracting(each -> each.volume().name() + " " + each.volume().capacityBytes() + " " + each.state())
                .containsExactlyInAnyOrder("plain 0 ready", "sized 2048 ready");
        Id sized = listed.stream()
                .map(VolumeBodies.View::volume)
                .filter(each -> each.name().equals("sized"))
                .findFirst()
                .orElseThrow()
                .key();
        machine.write("swapped.hcl", "type = \"host\"\nname = \"sized\"");
        assertThat(agent.cli("volume", "create", "-id", sized.toString(), "swapped.hcl")
                        .err())
                .contains("plugin and node cannot be changed");
        for (VolumeBodies.View each : listed) {
            assertThat(Path.of(each.volume().hostPath())).isDirectory();
            Machine.until(
                    "the node to be connected",
                    () -> agent.cli(
                                            "volume",
                                            "delete",
                                            "-type=host",
                                            each.volume().key().shortForm())
                                    .status()
                            == 0);
            assertThat(Path.of(each.volume().hostPath())).doesNotExist();
        }
    }
}
