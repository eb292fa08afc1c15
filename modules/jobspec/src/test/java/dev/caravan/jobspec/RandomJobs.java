package dev.caravan.jobspec;

import dev.caravan.model.Bytes;
import dev.caravan.model.codec.Component;
import dev.caravan.model.codec.RecordShape;
import dev.caravan.model.codec.ValueType;
import dev.caravan.model.codec.ValueType.Kind;
import dev.caravan.model.codec.WireNames;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Network;
import dev.caravan.model.job.Periodic;
import dev.caravan.model.job.Port;
import dev.caravan.model.job.Scaling;
import dev.caravan.model.job.Task;
import dev.caravan.model.schema.HclNames;
import dev.caravan.model.schema.Label;
import dev.caravan.model.schema.NotInHcl;
import dev.caravan.model.schema.OneOf;
import dev.caravan.model.schema.Required;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes jobs from the model's own components, so that a new field is covered with no change here. */
final class RandomJobs {
    private static final List<String> WORDS =
            List.of("web", "a b", "é😀", "${attr.x}", "%{", "\"q\"\\", "l1\nl2", "80");

    private final Random random;
    private final boolean complete;
    private final boolean writable;
    private int unique;

    private RandomJobs(long seed, boolean complete, boolean writable) {
        this.random = new Random(seed);
        this.complete = complete;
        this.writable = writable;
    }

    /** Any job that JSON can express, valid or not. */
    static Job any(long seed) {
        return (Job) new RandomJobs(seed, false, false).record(Job.class);
    }

    /** A job with every field set, and one element in every collection. */
    static Job complete(long seed) {
        return (Job) new RandomJobs(seed, true, false).record(Job.class);
    }

    /** Any job that a file can express. */
    static Job writable(long seed) {
        return (Job) new RandomJobs(seed, false, true).record(Job.class);
    }

    private Object record(Class<?> type) {
        RecordShape shape = RecordShape.of(type);
        Object[] values = new Object[shape.components().size()];
        for (Component component : shape.components()) {
            boolean needed = complete || component.has(Label.class) || component.has(Required.class);
            if ((needed || random.nextInt(4) > 0) && !(writable && component.has(NotInHcl.class))) {
                values[component.index()] = value(component);
            }
        }
        Object record = shape.create(values);
        return writable ? asFilesHaveIt(record) : record;
    }

    private Object value(Component component) {
        OneOf oneOf = component.annotation(OneOf.class);
        if (oneOf != null) {
            return pick(WireNames.all(oneOf.value()));
        }
        return component.has(Label.class) ? pick(WORDS) + unique++ : value(component.type());
    }

    private Object value(ValueType type) {
        return switch (type.kind()) {
            case BOOLEAN -> complete || random.nextBoolean();
            case INT -> (complete ? 1 : 0) + random.nextInt(3);
            case LONG -> (complete ? 1L : 0L) + random.nextInt(3);
            case STRING -> pick(WORDS);
            case DURATION -> Duration.ofMillis(750L * ((complete ? 1 : 0) + random.nextInt(3)));
            case BYTES -> Bytes.ofUtf8(pick(WORDS));
            case RECORD -> record(type.javaType());
            case LIST ->
                Stream.generate(() -> value(type.element())).limit(size()).toList();
            case MAP -> map(type.element());
            case TREE -> pick(List.<Object>of("x", 7L, 1.5, true, List.of("a", 1L), List.of(Map.of("k", "v"))));
            default -> throw new AssertionError("jobs have no " + type.kind());
        };
    }

    private Map<String, Object> map(ValueType element) {
        Map<String, Object> entries = new TreeMap<>();
        for (int i = size(); i > 0; i--) {
            Object value = value(element);
            Component label = element.kind() == Kind.RECORD ? HclNames.labelOf(RecordShape.of(value.getClass())) : null;
            entries.put(label == null ? "key" + i : (String) label.get(value), value);
        }
        return entries;
    }

    private int size() {
        return complete ? 1 : 1 + random.nextInt(2);
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Where a file decides one field by another. */
    private Object asFilesHaveIt(Object record) {
        return switch (record) {
            case Job job -> job.name().isEmpty() ? job.withName(job.id()) : job;
            case Periodic periodic ->
                periodic.withSpecType(periodic.expressions().isEmpty() ? "" : "cron");
            case Scaling scaling -> scaling.withType("horizontal").withMax(9L);
            case Network network -> {
                Map<Boolean, List<Port>> ports =
                        network.ports().stream().collect(Collectors.partitioningBy(port -> port.value() > 0));
                yield network.withReservedPorts(ports.get(true)).withDynamicPorts(ports.get(false));
            }
            case Task task ->
                task.withIdentity(
                                task.identity() == null ? null : task.identity().withName(""))
                        .withIdentities(task.identities().stream()
                                .map(named -> named.withName("n" + unique++))
                                .toList())
                        .withScalingPolicies(task.scalingPolicies().stream()
                                .map(policy -> policy.withType("vertical_cpu"))
                                .toList());
            default -> record;
        };
    }
}
