package dev.caravan.cli.migrate;

import dev.caravan.model.codec.Document;
import dev.caravan.model.codec.JsonCodec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares objects by their JSON. */
final class Trees {
    /** What each cluster keeps for itself, or derives. */
    private static final Set<String> BOOKKEEPING =
            Set.of("ID", "Hash", "CreateIndex", "ModifyIndex", "CreateTime", "ModifyTime", "NomadTokenID", "RulesJSON");

    private Trees() {}

    static boolean sayTheSame(Object one, Object other) {
        Document left = of(one);
        Document right = of(other);
        return Stream.concat(left.names().stream(), right.names().stream())
                .allMatch(name -> BOOKKEEPING.contains(name) || left.at(name).equals(right.at(name)));
    }

    /** The paths of the values that Nomad sent, and for which the record that was read from them has no place. */
    static List<String> dropped(@Nullable Object sent, Object read) {
        List<String> paths = new ArrayList<>();
        collect("", new Document(sent), of(read), paths);
        return paths;
    }

    private static Document of(Object record) {
        return new Document(JsonCodec.convert(Object.class, record));
    }

    private static void collect(String path, Document sent, Document kept, List<String> paths) {
        if (isEmpty(sent.value())) return;
        if (kept.value() == null) {
            paths.add(path);
            return;
        }
        for (String name : sent.names()) {
            if (!BOOKKEEPING.contains(name))
                collect(path.isEmpty() ? name : path + "." + name, sent.at(name), inAnyCase(kept, name), paths);
        }
        List<Document> sentItems = sent.items();
        List<Document> keptItems = kept.items();
        for (int i = 0; i < Math.min(sentItems.size(), keptItems.size()); i++) {
            collect(path + "[" + i + "]", sentItems.get(i), keptItems.get(i), paths);
        }
    }

    /** As the decoder reads them: Nomad sends the "URL" of a link as "Url". */
    private static Document inAnyCase(Document object, String name) {
        if (object.at(name).value() != null) return object.at(name);
        return object.at(object.names().stream()
                .filter(name::equalsIgnoreCase)
                .findFirst()
                .orElse(name));
    }

    private static boolean isEmpty(@Nullable Object value) {
        return switch (value) {
            case null -> true;
            case String text -> text.isEmpty();
            case Boolean flag -> !flag;
            case Number number -> number.doubleValue() == 0;
            case List<?> items -> items.isEmpty();
            case Map<?, ?> fields -> fields.values().stream().allMatch(Trees::isEmpty);
            default -> false;
        };
    }
}
