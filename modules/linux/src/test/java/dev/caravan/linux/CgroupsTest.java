package dev.caravan.linux;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs against plain folders that hold the files which the kernel documents for cgroup v2. */
class CgroupsTest {
    @TempDir
    Path mount;

    @Test
    void version2LimitsLandInTheDocumentedFiles() throws IOException {
        for (Path folder : List.of(mount, Files.createDirectory(mount.resolve("caravan")))) {
            Files.writeString(folder.resolve("cgroup.controllers"), "cpuset cpu io memory pids\n");
            Files.createFile(folder.resolve("cgroup.subtree_control"));
        }
        Path task = Files.createDirectory(mount.resolve("caravan/t"));
        for (String file : List.of("memory.max", "memory.low", "cpu.weight", "cpuset.cpus")) {
            Files.createFile(task.resolve(file));
        }
        Files.writeString(task.resolve("memory.events"), "oom 1\noom_kill 1\noom_group_kill 0\n");

        Cgroups cgroups = Cgroups.open(mount, "caravan");
        cgroups.create("t", new CgroupLimits(2048, 1024, 1024, List.of(1, 3)));

        assertThat(mount.resolve("caravan/cgroup.subtree_control")).hasContent("+memory +cpu +cpuset");
        assertThat(task.resolve("memory.max")).hasContent("2048");
        assertThat(task.resolve("memory.low")).hasContent("1024");
        assertThat(task.resolve("cpu.weight")).hasContent("39");
        assertThat(task.resolve("cpuset.cpus")).hasContent("1,3");
        assertThat(cgroups.named("t").sawOutOfMemoryKill()).isTrue();
    }

    @Test
    void version2WithNoMemoryControllerIsRefused() throws IOException {
        for (Path folder : List.of(mount, Files.createDirectory(mount.resolve("caravan")))) {
            Files.writeString(folder.resolve("cgroup.controllers"), "cpu pids\n");
            Files.createFile(folder.resolve("cgroup.subtree_control"));
        }

        assertThatThrownBy(() -> Cgroups.open(mount, "caravan")).hasMessageContaining("no memory controller");
    }

    @Test
    void machineWithoutCgroupsSaysSo() {
        assertThatThrownBy(() -> Cgroups.open(mount, "caravan")).hasMessageContaining("no cgroups");
    }
}
