package dev.caravan.template;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.template.value.Struct;
import dev.caravan.template.value.TemplateException;
import dev.caravan.template.value.TemplateFunction;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TemplateTest {
    @TestFactory
    Stream<DynamicTest> templatesRenderAsTheyDoInNomad() throws IOException {
        try (InputStream table = TemplateTest.class.getResourceAsStream("renderings.txt")) {
            return new String(table.readAllBytes(), UTF_8)
                    .lines()
                    .skip(1)
                    .map(line -> DynamicTest.dynamicTest(line, () -> {
                        String[] row = line.replace('⏎', '\n').split(" ⇒ ", 2);
                        Supplier<String> rendered = () -> Template.builder()
                                .missingKey(MissingKey.ZERO)
                                .parse(row[0])
                                .render(null);
                        if (row[1].equals("error"))
                            assertThatThrownBy(rendered::get).isInstanceOf(TemplateException.class);
                        else assertThat("[" + rendered.get() + "]").isEqualTo(row[1]);
                    }));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '⇒', quoteCharacter = '§', textBlock = """
            a  {{- /* c */ -}}  b {{- 1 }} {{-1}}                                        ⇒ ab1 -1
            {{ if 0 }}a{{ else if "" }}b{{ else }}c{{ end }}                             ⇒ c
            {{ with .z }}a{{ else with .m }}{{ .k }}{{ $.n }}{{ end }}                   ⇒ v2
            {{ range $k, $v := . }}{{ if eq $k "m" }}{{ continue }}{{ end }}{{ $v }}{{ end }} ⇒ 2
            {{ $x := 1 }}{{ if 1 }}{{ $x := 2 }}{{ $x = 3 }}{{ end }}{{ $x }}            ⇒ 1
            {{ block "b" .n }}{{ range . }}{{ . }}{{ else }}none{{ end }}{{ end }}{{ template "b" 0 }} ⇒ 01none
            {{ define "t" }}<{{ . }}>{{ end }}{{ executeTemplate "t" "x" | toUpper }}    ⇒ <X>
            {{ scratch.MapSet "m" "a" 1 }}{{ scratch.MapSetX "m" "a" 2 }}{{ scratch.Get "m" }} ⇒ map[a:1]
            {{ parseYAML "a: &x {k: yes}\\nb: {<<: *x, z: 017}" }}                       ⇒ map[a:map[k:true] b:map[k:true z:15]]
            {{ or 1 (index . 9) }} {{ .z }} {{ index .m "z" | len }}                     ⇒ 1 <no value> 0
            """)
    void actionsFollowGo(String text, String expected) {
        assertThat(render(text, Map.of("n", 2, "m", Map.of("k", "v")))).isEqualTo(expected);
    }

    @Test
    void structHasFieldsMethodsAndNothingElse() {
        Struct service = Struct.builder("Service")
                .field("Port", 80)
                .field("Tags", List.of("b", "a"))
                .field("Wait", Duration.ofMillis(90_500))
                .method("At", TemplateFunction.of(1, a -> a.string(0) + ":80"))
                .build();
        assertThat(render("{{ . }} {{ printf `%+v` . }} {{ `h` | .At }} {{ toJSON . }}", service))
                .isEqualTo(
                        "{80 [b a] 1m30.5s} {Port:80 Tags:[b a] Wait:1m30.5s} h:80 {\"Port\":80,\"Tags\":[\"b\",\"a\"],\"Wait\":90500000000}");
        assertThat(render("{{ range $t, $s := byTag . }}{{ $t }}{{ len $s }}{{ end }}", List.of(service)))
                .isEqualTo("a1b1");
        assertThatThrownBy(() -> render("\n {{ .Nope }}", service))
                .hasMessage("template: t:2:5: can't evaluate field Nope in type Service");
    }

    @Test
    void mapWithMethodsIsStillAMap() {
        Struct items = Struct.builder("Items")
                .standsFor(Map.of("k", "v"))
                .getter("Keys", () -> List.of("k"))
                .whenAbsent("")
                .build();
        String text = "{{ .k }}{{ .Keys }}{{ range . }}{{ . }}{{ end }}{{ len . }}<{{ .z }}>";
        assertThat(Template.builder().missingKey(MissingKey.ZERO).parse(text).render(items))
                .isEqualTo("v[k]v1<>");
        assertThatThrownBy(() -> Template.builder()
                        .missingKey(MissingKey.ERROR)
                        .parse(text)
                        .render(items))
                .hasMessageContaining("map has no entry for key \"z\"");
    }

    @Test
    void callersFunctionsAndDelimitersApplyAndItsExceptionsPassThrough() {
        Template template = Template.builder()
                .delimiters("[[", "]]")
                .function(
                        "need",
                        TemplateFunction.ofText(
                                name -> Map.of("a", "A").get(name).trim()))
                .parse("{{ x }} [[- need . ]]");
        assertThat(template.render("a")).isEqualTo("{{ x }}A");
        assertThatThrownBy(() -> template.render("b")).isInstanceOf(NullPointerException.class);
    }

    @Test
    void decodedBinaryIsWrittenIntact() {
        byte[] bytes = new byte[4096];
        new Random(7).nextBytes(bytes);
        assertThat(Template.builder()
                        .parse("{{ base64Decode . }}")
                        .renderBytes(Base64.getEncoder().encodeToString(bytes)))
                .isEqualTo(bytes);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{{ define `a` }}{{ template `a` }}{{ end }}{{ template `a` }}",
                "{{ define `a` }}{{ print (executeTemplate `a`) }}{{ end }}{{ template `a` }}",
                "{{ range 99999999999 }}{{ end }}",
                "{{ range 999999 }}{{ printf `%999s` `` }}{{ end }}",
                "{{ $s := `x` }}{{ range 99 }}{{ $s = print $s $s }}{{ end }}",
                "{{ $l := sprig_list }}{{ range 60 }}{{ $l = sprig_list $l $l }}{{ end }}{{ $l }}",
                "{{ $l := sprig_list }}{{ $m := sprig_list }}{{ range 60 }}{{ $l = sprig_list $l $l }}{{ $m = sprig_list $m $m }}{{ end }}{{ sprig_deepEqual $l $m }}",
                "{{ $d := sprig_dict }}{{ sprig_set $d `self` $d | toJSON }}",
                "{{ loop 999999999 }}",
                "{{ sprig_repeat 999999999 `abc` }}"
            })
    void runawayTemplateMeetsALimit(String text) {
        assertThatThrownBy(() -> render(text, null))
                .isInstanceOf(TemplateException.class)
                .hasMessageContaining("limit");
    }

    @Test
    void endlessNestingIsRefused() {
        for (String text : List.of("{{ if 1 }}".repeat(9999), "{{" + "(".repeat(9999) + "}}")) {
            assertThatThrownBy(() -> render(text, null)).hasMessageContaining("limit");
        }
    }

    @Test
    void everyDocumentedFunctionExistsAndRefusesOddArgumentsInWords() throws IOException {
        List<String> values = List.of("nil", "-1", "1.5", "``", "`é`", "(sprig_list nil)", "(sprig_dict `a` nil)");
        for (String function : documentedFunctions()) {
            Template.builder().parse("{{ " + function + " }}");
            if (function.matches("sprig_(bcrypt|htpasswd)")) continue; // slow by design
            List<String> calls = List.of(function);
            for (int arguments = 0; arguments <= 3; arguments++) {
                calls.forEach(TemplateTest::assertRendersOrRefuses);
                calls = calls.stream()
                        .flatMap(call -> values.stream().map(value -> call + " " + value))
                        .toList();
            }
        }
    }

    private static void assertRendersOrRefuses(String call) {
        try {
            render("{{ " + call + " }}", null);
        } catch (RuntimeException e) {
            assertThat(e).as(call).isInstanceOf(TemplateException.class);
        }
    }

    private static List<String> documentedFunctions() throws IOException {
        List<String> names = new ArrayList<>();
        String prefix = "";
        for (String line : Files.readAllLines(Path.of("../../docs/template-functions.md"))) {
            if (line.startsWith("## ")) prefix = line.contains("Sprig") ? "sprig_" : "";
            if (!line.startsWith("| ") || !line.endsWith("` |")) continue;
            for (String name :
                    line.substring(line.indexOf('`'), line.length() - 2).split(" ", -1))
                names.add(prefix + name.replace("`", ""));
        }
        assertThat(names).hasSizeGreaterThan(200);
        return names;
    }

    private static String render(String text, Object data) {
        return Template.builder().name("t").parse(text).render(data);
    }
}
