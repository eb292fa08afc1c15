package dev.caravan.hcl.function;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.hcl.source.Limits;
import dev.caravan.hcl.value.LimitException;
import dev.caravan.hcl.value.Mapping;
import dev.caravan.hcl.value.Sequence;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** Reads CSV whose first row names the columns into a list of objects. */
final class Csv {
    private Csv() {}

    static Value decode(String text) {
        try (CSVParser parser =
                CSVParser.parse(text.startsWith("\uFEFF") ? text.substring(1) : text, CSVFormat.DEFAULT)) {
            Iterator<CSVRecord> records = parser.iterator();
            if (!records.hasNext()) throw new ValueException("the header row is missing");
            List<String> names = records.next().toList();
            if (Set.copyOf(names).size() < names.size()) throw new ValueException("two columns have the same name");
            List<Value> rows = new ArrayList<>();
            while (records.hasNext()) {
                rows.add(row(names, records.next()));
                LimitException.checkSize((long) rows.size() * (names.size() + 1) * Limits.ELEMENT_BYTES);
            }
            return Sequence.list(rows);
        } catch (IOException | UncheckedIOException e) {
            throw new ValueException("the CSV is not valid: "
                    + requireNonNullElse(e.getCause(), e).getMessage());
        }
    }

    private static Value row(List<String> names, CSVRecord record) {
        if (record.size() != names.size()) {
            throw new ValueException(
                    "row " + record.getRecordNumber() + " has " + record.size() + " fields, not " + names.size());
        }
        Map<String, Value> fields = new HashMap<>();
        for (int i = 0; i < names.size(); i++) fields.put(names.get(i), Value.of(record.get(i)));
        return Mapping.object(fields);
    }
}
