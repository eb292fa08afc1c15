package dev.caravan.drivers.docker;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LogCursorTest {
    @Test
    void replayPassesOnlyWhatIsNewEvenWithinOneStamp() {
        var cursor = new LogCursor();
        LongStream.of(1, 2, 2).forEach(cursor::advance);

        cursor.rewind();

        assertThat(Stream.of(1, 2, 2, 2, 3, 1).map(cursor::advance))
                .containsExactly(false, false, false, true, true, true);
    }
}
