package dev.caravan.node.allocation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JournalTest {
    @TempDir
    Path folder;

    @Test
    void tornEndIsDroppedAndTheEntryBeforeItHolds() throws IOException {
        byte[] bytes = journalOf(100);
        Files.write(folder.resolve("j"), Arrays.copyOf(bytes, bytes.length - 3));

        assertThat(Journal.read(folder.resolve("j")).latest(Journal.Entry.Rendered.class))
                .containsExactly(entry(98));
    }

    @Test
    void damagedOrNewerFileIsRefusedAndLeftAlone() throws IOException {
        byte[] bytes = journalOf(3);
        bytes[16]++;
        Path file = Files.write(folder.resolve("j"), bytes);
        assertThatThrownBy(() -> Journal.read(file)).hasMessageContaining("damaged");

        bytes[3] = Journal.VERSION + 1;
        Files.write(file, bytes);
        assertThatThrownBy(() -> Journal.read(file)).hasMessageContaining("format 2");
        assertThat(file).hasBinaryContent(bytes);
    }

    @Test
    void cutAnywhereKeepsWholeEntriesAndAChangeBeforeTheLastIsRefused() throws IOException {
        int lastEntry = journalOf(2).length;
        byte[] whole = journalOf(3);
        Path file = folder.resolve("j");
        for (int at = 0; at < whole.length; at++) {
            Files.write(file, Arrays.copyOf(whole, at));
            var kept = Journal.read(file).latest(Journal.Entry.Rendered.class).toList();
            if (at < lastEntry) assertThat(kept).isSubsetOf(entry(0));
            else assertThat(kept).containsExactly(entry(1));
        }
        for (int at = 0; at < lastEntry; at++) {
            byte[] changed = whole.clone();
            changed[at] ^= 0x10;
            Files.write(file, changed);
            assertThatThrownBy(() -> Journal.read(file), "byte %d", at).hasMessageContaining(file.toString());
            assertThat(file).hasBinaryContent(changed);
        }
    }

    private byte[] journalOf(int entries) throws IOException {
        var journal = new Journal(folder.resolve("j"));
        for (int i = 0; i < entries; i++) journal.write(List.of(entry(i)));
        return Files.readAllBytes(folder.resolve("j"));
    }

    private static Journal.Entry.Rendered entry(int number) {
        return new Journal.Entry.Rendered("t", Map.of("out", "digest " + number));
    }
}
