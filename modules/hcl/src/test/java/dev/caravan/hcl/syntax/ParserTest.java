package dev.caravan.hcl.syntax;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.hcl.eval.Scope;
import dev.caravan.hcl.function.FileAccess;
import dev.caravan.hcl.source.HclException;
import dev.caravan.hcl.source.Limits;
import dev.caravan.hcl.source.Source;
import dev.caravan.hcl.value.Value;
import java.text.Normalizer;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParserTest {
    private static final String SAMPLE = "größe = <<-EOF\n  é ${1}\n  EOF";

    @Test
    void fileMeansTheSameHoweverItWasSaved() {
        List<byte[]> variants = List.of(
                SAMPLE.getBytes(UTF_8),
                ("\uFEFF" + SAMPLE.replace("\n", "\r\n") + "\r\n").getBytes(UTF_8),
                ("\uFEFF" + SAMPLE).getBytes(UTF_16LE),
                SAMPLE.getBytes(UTF_16BE),
                Normalizer.normalize(SAMPLE, Normalizer.Form.NFD).getBytes(UTF_8),
                "\uFEFF{\"//\": \"note\", \"größe\": \"é 1\\n\"}".getBytes(UTF_8));
        for (byte[] saved : variants) {
            Attribute attribute = Parser.parseNativeOrJson(Source.decode("f", saved))
                    .attribute("größe")
                    .orElseThrow();
            assertThat(Scope.root(FileAccess.refused("no")).evaluate(attribute.expression()))
                    .isEqualTo(Value.of("é 1\n"));
        }
    }

    @Test
    void strayByteIsHarmlessInACommentAndNamedElsewhere() {
        byte[] comment = "# café\na = 1\n".getBytes(ISO_8859_1);
        Source source = Source.decode("f", comment);
        assertThat(source.encode(Formatter.format(source))).isEqualTo(comment);
        assertThatThrownBy(() -> Parser.parse(Source.decode("f", "a = \"café\"".getBytes(ISO_8859_1))))
                .hasMessageStartingWith("f:1:9: Byte 0xE9 is not valid UTF-8.");
    }

    @Test
    void everyMistakeIsReportedAtOnce() {
        String text = "job {\n  a = \"open\n  b = [1 2]\n  c = 1\n  c = 'x'\n  d { e = 1, f = 2 }\n}\n";
        assertThatThrownBy(() -> Parser.parse(Source.of("f", text)))
                .isInstanceOfSatisfying(
                        HclException.class,
                        e -> assertThat(e.diagnostics())
                                .map(diagnostic -> diagnostic.range().toString())
                                .containsExactly("f:2:7", "f:3:10", "f:5:7", "f:6:12"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"[", "(", "-", "\"${", "{a=", "1?1:", "f(", "a[", "<<E\n${"})
    void endlessNestingIsRefused(String opener) {
        assertThatThrownBy(() -> Parser.parse(Source.of("f", "a = " + opener.repeat(50_000))))
                .isInstanceOf(HclException.class);
    }

    @Test
    void endlessBlocksAndOversizedFilesAreRefused() {
        assertThatThrownBy(() -> Parser.parse(Source.of("f", "a {\n".repeat(50_000))))
                .hasMessageContaining("limit");
        assertThatThrownBy(() -> Source.decode("f", new byte[Limits.FILE_BYTES + 1]))
                .hasMessageContaining("16 MiB");
    }

    @Test
    void formatterAlignsAndKeepsCommentsAndHeredocs() {
        String untidy = "a \"b\"{\nx=[1,-2] # one\nlonger={k=f( 1 )}// two\n\nh=<<E\n  as  is\nE\nm=[\n1,\n]\n}\n";
        assertThat(Formatter.format(Source.of("f", untidy))).isEqualTo("""
                a "b" {
                  x      = [1, -2]      # one
                  longer = { k = f(1) } // two

                  h = <<E
                  as  is
                E
                  m = [
                    1,
                  ]
                }
                """);
    }

    @Property(seed = "7", tries = 5000)
    void damagedFileIsRefusedInWordsOrFormatsStably(@ForAll @Size(max = 3) List<Integer> cuts) {
        StringBuilder text = new StringBuilder("""
                a "b" {
                  c = [for k, v in { x = 1.5 } : "${k}%{ if v > 1 ~} \\u00e9 %{ endif }" if !false] /* d */
                  e { f = g(<<-E
                    ${h[*].i.0}
                    E
                  , j...) }
                }
                """);
        for (int cut : cuts) {
            int at = Math.floorMod(cut, text.length() + 1);
            text.delete(at, at + Math.floorMod(cut / 200, 9));
        }
        try {
            String formatted = Formatter.format(Source.of("f", text.toString()));
            assertThat(formatted).isEqualToIgnoringWhitespace(text);
        } catch (HclException e) {
            assertThat(e.getMessage()).startsWith("f:");
        }
    }
}
