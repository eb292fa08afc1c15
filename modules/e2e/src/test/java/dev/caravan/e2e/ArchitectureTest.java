package dev.caravan.e2e;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /** In the order of docs/architecture.md. */
    private static final List<String> MODULES = List.of(
            "text",
            "hcl",
            "template",
            "filter",
            "linux",
            "model",
            "jobspec",
            "acl",
            "state",
            "scheduler",
            "tls",
            "protocol",
            "cluster",
            "server",
            "supervisor",
            "drivers",
            "integrations",
            "node",
            "ui",
            "api",
            "agent",
            "cli");

    private static final Map<String, List<String>> KNOWS_NOTHING_OF = Map.of(
            "protocol", List.of("model", "state"),
            "cluster", List.of("model.job", "state"),
            "supervisor", List.of("model", "protocol"),
            "node", List.of("state", "scheduler", "cluster", "server"),
            "cli", List.of("state", "scheduler", "protocol", "cluster", "server", "node", "api"));

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages(packagesOf(MODULES));

    private static String[] packagesOf(List<String> modules) {
        return modules.stream().map(module -> "dev.caravan." + module).toArray(String[]::new);
    }

    private static void forbid(String module, List<String> others) {
        String[] packages =
                Arrays.stream(packagesOf(others)).map(name -> name + "..").toArray(String[]::new);
        noClasses()
                .that()
                .resideInAPackage("dev.caravan." + module + "..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(packages)
                .allowEmptyShould(true)
                .check(PRODUCT);
    }

    @Test
    void eachModuleDependsOnlyOnThoseBeforeIt() throws IOException {
        try (Stream<Path> folders = Files.list(Machine.ROOT.resolve("modules"))) {
            assertThat(folders.map(folder -> folder.getFileName().toString())
                            .filter(name -> !List.of("e2e", "benchmarks").contains(name)))
                    .isSubsetOf(MODULES);
        }
        for (int i = 0; i < MODULES.size() - 1; i++) forbid(MODULES.get(i), MODULES.subList(i + 1, MODULES.size()));
        KNOWS_NOTHING_OF.forEach(ArchitectureTest::forbid);
    }

    /** Only a few tuples, whose meaning is their components, are built by position. */
    @Test
    void aNewJobFieldBreaksNoCallOfAConstructor() {
        Set<String> tuples = Set.of("Constraint", "Submission", "Wait", "Expose", "ExposedPath", "BindAddress");
        assertThat(PRODUCT.stream()
                        .filter(type -> type.isRecord() && type.getPackageName().startsWith("dev.caravan.model.job"))
                        .filter(type -> !tuples.contains(type.getSimpleName()))
                        .flatMap(type -> type.getConstructorCallsToSelf().stream())
                        .filter(call -> !call.getOriginOwner()
                                .getName()
                                .startsWith(call.getTargetOwner().getName() + "Builder"))
                        .map(call -> call.getDescription()))
                .isEmpty();
    }

    @Test
    void whatMustReplayExactlyReadsNoClockAndStartsNoThread() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.caravan.state..", "dev.caravan.scheduler..", "dev.caravan.server.leader..")
                .should()
                .callMethod(Instant.class, "now")
                .orShould()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(Thread.class, SecureRandom.class)
                .check(PRODUCT);
    }
}
