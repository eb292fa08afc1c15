package dev.caravan.cli.output;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Aligned columns under a header, at least two spaces apart. */
public final class Table<T> {
    private final Collection<? extends T> rows;
    private final List<List<String>> columns = new ArrayList<>();

    private Table(Collection<? extends T> rows) {
        this.rows = rows;
    }

    public static <T> Table<T> of(Collection<? extends T> rows) {
        return new Table<>(rows);
    }

    /** A table of one row, to be filled with {@link #cell}. */
    public static Table<?> single() {
        return of(List.of(""));
    }

    public Table<T> cell(String header, @Nullable Object value) {
        return column(header, _ -> value);
    }

    public Table<T> column(String header, Function<T, @Nullable Object> value) {
        List<String> cells = new ArrayList<>(rows.size() + 1);
        cells.add(header);
        for (T row : rows) cells.add(Text.cell(value.apply(row)));
        columns.add(cells);
        return this;
    }

    public Table<T> columnIf(boolean wanted, String header, Function<T, @Nullable Object> value) {
        return wanted ? column(header, value) : this;
    }

    /** The table, or this message if it has no rows. */
    public String orElse(String message) {
        return rows.isEmpty() ? message : toString();
    }

    @Override
    public String toString() {
        int[] widths = new int[columns.size()];
        for (int column = 0; column < widths.length - 1; column++) {
            for (String cell : columns.get(column)) widths[column] = Math.max(widths[column], Text.width(cell) + 2);
        }
        StringBuilder text = new StringBuilder();
        for (int row = 0; row <= rows.size(); row++) {
            if (row > 0) text.append('\n');
            for (int column = 0; column < widths.length; column++) {
                text.append(Text.pad(columns.get(column).get(row), widths[column]));
            }
        }
        return text.toString();
    }
}
