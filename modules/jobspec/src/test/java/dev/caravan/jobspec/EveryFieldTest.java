package dev.caravan.jobspec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.Bytes;
import dev.caravan.model.admission.Admission;
import dev.caravan.model.codec.BinaryCodec;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.codec.RecordShape;
import dev.caravan.model.diff.Change;
import dev.caravan.model.diff.Effects;
import dev.caravan.model.diff.FieldDiff;
import dev.caravan.model.diff.JobDiff;
import dev.caravan.model.diff.Replacement;
import dev.caravan.model.job.Job;
import dev.caravan.model.schema.Defaults;
import dev.caravan.model.schema.Stage;
import dev.caravan.model.validation.JobValidator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What holds for every field of every block, on jobs that are generated from the model. */
class EveryFieldTest {
    static LongStream seeds() {
        return LongStream.range(0, 25);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aJobFileLosesNothing(long seed) {
        Job job = RandomJobs.writable(seed);
        assertSame(Jobs.parse(HclWriter.write(job)).job(), Defaults.fill(job, Stage.PARSED));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void jsonAndStorageLoseNothing(long seed) {
        for (Job job : List.of(RandomJobs.any(seed), Admission.admit(RandomJobs.any(seed)))) {
            assertSame(JsonCodec.convert(Job.class, job), job);
            assertSame(BinaryCodec.read(Job.class, BinaryCodec.write(Job.class, job)), job);
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aJobThatIsReadAndSentBackIsUnchanged(long seed) {
        Job stored = Admission.admit(RandomJobs.any(seed));
        Job again = Admission.admit(JsonCodec.convert(Job.class, stored));

        assertSame(again, stored);
        JobDiff diff = JobDiff.between(stored, again, true);
        assertThat(diff.type()).isEqualTo(Change.NONE);
        assertThat(changedFields(diff)).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void validationCopesWithAnyJob(long seed) {
        Job job = Admission.admit(RandomJobs.any(seed));
        assertThat(JobValidator.check(job, JobValidator.Settings.DEFAULT).errorText())
                .doesNotContain("null");
    }

    @Test
    void aChangeToAnyOneFieldShowsInThePlanAndIsLabelledAsItWillBeMade() {
        Job job = Admission.admit(RandomJobs.complete(1));
        String group = job.taskGroups().getFirst().name();
        Map<String, Object> variants = variants(job);
        variants.keySet().removeAll(Set.of(".id", ".taskGroups.0.name"));

        assertThat(variants).hasSizeGreaterThan(400);
        variants.forEach((path, variant) -> {
            JobDiff diff = JobDiff.between(job, (Job) variant, false);
            assertThat(changedFields(diff)).as(path).isNotEmpty();
            assertThat(JsonCodec.writeString(diff).contains(Effects.REPLACE))
                    .as(path)
                    .isEqualTo(Replacement.replacesAllocation(job, (Job) variant, group));
        });
    }

    /** Names the leaves that differ, since whole jobs are too long to read. */
    private static void assertSame(Job actual, Job expected) {
        Set<String> left = leaves("", JsonCodec.convert(Object.class, actual)).collect(Collectors.toSet());
        Set<String> right =
                leaves("", JsonCodec.convert(Object.class, expected)).collect(Collectors.toSet());
        assertThat(Stream.concat(left.stream(), right.stream())
                        .filter(leaf -> left.contains(leaf) != right.contains(leaf)))
                .isEmpty();
        assertThat(actual.equals(expected)).isTrue();
    }

    private static Stream<String> leaves(String path, Object tree) {
        return switch (tree) {
            case Map<?, ?> map -> map.keySet().stream().flatMap(key -> leaves(path + "." + key, map.get(key)));
            case List<?> list ->
                IntStream.range(0, list.size()).boxed().flatMap(i -> leaves(path + "." + i, list.get(i)));
            case null, default -> Stream.of(path + " = " + JsonCodec.writeString(tree));
        };
    }

    private static List<FieldDiff> changedFields(Object diff) {
        if (diff instanceof FieldDiff field) {
            return field.type() == Change.NONE ? List.of() : List.of(field);
        }
        Stream<?> parts = diff instanceof Record
                ? Arrays.stream(RecordShape.of(diff.getClass()).values(diff))
                : diff instanceof List<?> list ? list.stream() : Stream.empty();
        return parts.flatMap(part -> changedFields(part).stream()).toList();
    }

    /** For each leaf of a value, a copy of the value that differs in that leaf alone. */
    private static Map<String, Object> variants(Object value) {
        Map<String, Object> variants = new LinkedHashMap<>();
        switch (value) {
            case null -> {}
            case Boolean truth -> variants.put("", !truth);
            case Integer number -> variants.put("", number + 1);
            case Long number -> variants.put("", number + 1);
            case Double number -> variants.put("", number + 1);
            case String text -> variants.put("", text + "x");
            case Duration duration -> variants.put("", duration.plusSeconds(1));
            case Bytes bytes -> variants.put("", Bytes.ofUtf8(bytes.toUtf8() + "x"));
            case List<?> list ->
                IntStream.range(0, list.size())
                        .forEach(i -> variants(list.get(i)).forEach((path, variant) -> {
                            List<Object> copy = new ArrayList<>(list);
                            copy.set(i, variant);
                            variants.put("." + i + path, copy);
                        }));
            case Map<?, ?> map ->
                map.forEach((key, held) -> variants(held).forEach((path, variant) -> {
                    Map<Object, Object> copy = new TreeMap<>(map);
                    copy.put(key, variant);
                    variants.put("." + key + path, copy);
                }));
            default -> {
                RecordShape shape = RecordShape.of(value.getClass());
                shape.components()
                        .forEach(component -> variants(component.get(value)).forEach((path, variant) -> {
                            Object[] copy = shape.values(value);
                            copy[component.index()] = variant;
                            variants.put("." + component.name() + path, shape.create(copy));
                        }));
            }
        }
        return variants;
    }
}
