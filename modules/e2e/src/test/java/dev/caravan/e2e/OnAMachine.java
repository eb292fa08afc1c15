package dev.caravan.e2e;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a machine of its own. */
abstract class OnAMachine {
    Machine machine;

    @BeforeEach
    void makeMachine(@TempDir Path folder) {
        machine = new Machine(folder);
    }

    @AfterEach
    void endProcesses() throws IOException {
        machine.close();
    }
}
