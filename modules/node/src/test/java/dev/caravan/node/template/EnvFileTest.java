package dev.caravan.node.template;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;

class EnvFileTest {
    @Test
    void quotesCommentsAndWindowsLineEndsAreUnderstood() throws TemplateFailure {
        String text = "\uFEFF# note\r\nPLAIN = one two  # more\r\nexport A=a=b\nD=\"t\\t\\u00e9 # \"\nS='\\t'\nEMPTY=";

        assertThat(EnvFile.parse(text))
                .isEqualTo(Map.of("PLAIN", "one two", "A", "a=b", "D", "t\té # ", "S", "\\t", "EMPTY", ""));
    }

    @Test
    void mistakeNamesItsLineAndNotItsValue() {
        assertThatThrownBy(() -> EnvFile.parse("A=1\nB=\"hush")).hasMessage("error on line 2: unmatched \"");
    }
}
