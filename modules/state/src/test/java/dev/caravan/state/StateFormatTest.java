package dev.caravan.state;

import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.caravan.model.codec.BinaryCodec;
import dev.caravan.model.namespace.Namespace;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import org.junit.jupiter.api.Test;

class StateFormatTest {
    record Header(int formatVersion) {}

    record TableHeader(int rows) {}

    @Test
    void refusesASnapshotThatHasARowTwice() {
        State state = State.initial();
        Namespace row = state.namespaces().at("default");
        var bytes = new ByteArrayOutputStream();
        try (BinaryCodec.Writer writer = BinaryCodec.writer(bytes)) {
            writer.write(Header.class, new Header(StateFormat.VERSION));
            writer.write(Settings.class, state.settings());
            writer.write(TableHeader.class, new TableHeader(2));
            writer.write(Namespace.class, row);
            writer.write(Namespace.class, row);
        }

        assertThatIllegalStateException()
                .isThrownBy(() -> StateFormat.readSnapshot(new ByteArrayInputStream(bytes.toByteArray())))
                .withMessage("a snapshot is damaged: two rows of Namespace have the same key");
    }
}
