package dev.caravan.hcl.eval;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.hcl.function.FileAccess;
import dev.caravan.hcl.function.Functions;
import dev.caravan.hcl.source.Diagnostics;
import dev.caravan.hcl.source.HclException;
import dev.caravan.hcl.source.Source;
import dev.caravan.hcl.syntax.Body;
import dev.caravan.hcl.syntax.Expression;
import dev.caravan.hcl.syntax.Parser;
import dev.caravan.hcl.value.Json;
import dev.caravan.hcl.value.Value;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.crypto.Cipher;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mindrot.jbcrypt.BCrypt;

class EvaluationTest {
    private Scope scope = Scope.root(FileAccess.refused("files are off")).passingThrough(_ -> true);

    @TestFactory
    Stream<DynamicTest> expressionsMeanWhatTheyMeanInNomad() throws IOException {
        try (InputStream table = EvaluationTest.class.getResourceAsStream("expressions.txt")) {
            return new String(table.readAllBytes(), UTF_8)
                    .lines()
                    .skip(1)
                    .map(line -> DynamicTest.dynamicTest(line, () -> {
                        String[] row = line.replace('⏎', '\n').split(" ⇒ ", 2);
                        if (row[1].equals("error"))
                            assertThatThrownBy(() -> json(row[0])).isInstanceOf(HclException.class);
                        else assertThat(json(row[0])).isEqualTo(row[1]);
                    }));
        }
    }

    @Test
    void everyListedFunctionExistsAndIsDocumented() throws IOException {
        Functions functions = new Functions(FileAccess.refused("no"));
        String manual = Files.readString(Path.of("../../docs/hcl.md"));
        assertThat(functions.names()).allSatisfy(name -> {
            assertThat(functions.find(name)).isPresent();
            assertThat(manual).contains("`" + name + "`");
        });
    }

    @Test
    void definitionsResolveInAnyOrderAndACycleIsNamedOnce() {
        Diagnostics diagnostics = new Diagnostics();
        scope = scope.define(
                "local",
                parse("a = local.b + 1\nb = 2\nx = local.y\ny = local[\"x\"]").attributes(),
                diagnostics);
        assertThat(json("local.a")).isEqualTo("3");
        assertThatThrownBy(() -> json("local.aa")).hasMessageContaining("local.aa is not defined. Did you mean \"a\"?");
        assertThatThrownBy(diagnostics::throwIfAny).hasMessage("""
                f.hcl:4:5: local.x depends on itself: x -> y -> x.
                  4 | y = local["x"]
                    |     ^^^^^^^^^^""");
    }

    @Test
    void undefinedVariableIsAnErrorUnlessItMayPassThrough() {
        scope = scope.with("port", Value.of(1)).passingThrough(name -> name.equals("attr"));
        assertThat(json("attr.x")).isEqualTo("\"${attr.x}\"");
        assertThatThrownBy(() -> json("prot")).hasMessageContaining("Did you mean \"port\"?");
    }

    @Test
    void nameAfterADotMayBeginWithADigit() {
        assertThat(json("\"${meta.10g}\"")).isEqualTo("\"${meta.10g}\"");
        assertThat(json("[[7]].0.0-1")).isEqualTo("6");
    }

    @Test
    void optionalAttributesTakeTheirDefaults() {
        String type = "list(object({ a = optional(number, 80), b = optional(string), c = bool }))";
        assertThat(json("convert([{ c = \"true\" }], " + type + ")")).isEqualTo("[{\"a\":80,\"b\":null,\"c\":true}]");
        assertThatThrownBy(() -> json("convert([{ a = 1 }], " + type + ")"))
                .hasMessageContaining("element 0: attribute \"c\" is required");
    }

    @Test
    void dynamicBlocksExpandInPlace() {
        Body body = parse("""
                port "first" {}
                dynamic "port" {
                  for_each = { b = 2, a = 1 }
                  iterator = p
                  labels   = [p.key]
                  content { to = p.value * 10 }
                }
                port "last" {}
                """);
        List<ScopedBlock> blocks = DynamicBlocks.expand(body, scope, new Diagnostics());
        assertThat(blocks)
                .map(made -> made.block().labels().getFirst().text())
                .containsExactly("first", "a", "b", "last");
        Expression to = blocks.get(2).block().body().attributes().getFirst().expression();
        assertThat(blocks.get(2).scope().evaluate(to)).isEqualTo(Value.of(20));
    }

    @Test
    void fileFunctionsReadOnlyWhereAllowed(@TempDir Path folder) throws IOException {
        Files.writeString(Files.createDirectories(folder.resolve("conf/deep")).resolve("b.txt"), "é");
        Files.write(folder.resolve("conf/a.txt"), new byte[] {-1});
        for (String call : List.of("file(\"a\")", "fileexists(\"a\")", "fileset(\".\", \"*\")", "pathexpand(\"~\")")) {
            assertThatThrownBy(() -> json(call)).hasMessageContaining("files are off");
        }
        scope = Scope.root(FileAccess.from(folder));
        assertThat(json("[file(\"conf/deep/b.txt\"), filebase64(\"conf/a.txt\"), fileexists(\"x\")]"))
                .isEqualTo("[\"é\",\"/w==\",false]");
        assertThat(json("[fileset(\"conf\", \"**/*.txt\"), fileset(\".\", \"conf/{a,c}.*\")]"))
                .isEqualTo("[[\"a.txt\",\"deep/b.txt\"],[\"conf/a.txt\"]]");
        assertThatThrownBy(() -> json("file(\"conf/a.txt\")")).hasMessageContaining("not valid UTF-8");
    }

    @Test
    void secretsAreHashedAndDecrypted() throws GeneralSecurityException {
        assertThat(BCrypt.checkpw("pw", evaluate("bcrypt(\"pw\", 4)").asString()))
                .isTrue();
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(1024);
        KeyPair pair = generator.generateKeyPair();
        Cipher cipher = Cipher.getInstance("RSA/ECB/PKCS1Padding");
        cipher.init(Cipher.ENCRYPT_MODE, pair.getPublic());
        byte[] pkcs8 = pair.getPrivate().getEncoded();
        Base64.Encoder base64 = Base64.getMimeEncoder();
        String pkcs1 = base64.encodeToString(Arrays.copyOfRange(pkcs8, 26, pkcs8.length));
        scope = scope.with("text", Value.of(base64.encodeToString(cipher.doFinal("hi".getBytes(UTF_8)))))
                .with("key", Value.of("-----BEGIN RSA PRIVATE KEY-----\n" + pkcs1 + "\n-----END RSA PRIVATE KEY-----"));
        assertThat(json("rsadecrypt(text, key)")).isEqualTo("\"hi\"");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "range(1e9)",
                "1e999999999",
                "try([for a in range(9999) : [for b in range(9999) : 1]], 1)",
                "[for a in range(9999) : [for b in range(9999) : 1 if false]]",
                "setproduct(range(999), range(999), range(999))",
                "indent(1e9, \"\\n\")",
                "replace(format(\"%999999s\", \"\"), \" \", format(\"%999s\", \"\"))",
                "bcrypt(\"a\", 31)"
            })
    void runawayExpressionMeetsALimit(String expression) {
        assertThatThrownBy(() -> evaluate(expression))
                .isInstanceOf(HclException.class)
                .hasMessageContaining("limit");
    }

    @Test
    void doublingAndEndlessChainsMeetALimit() {
        for (String link : List.of("[local.v%1$d, local.v%1$d]", "local.v%d")) {
            int length = link.startsWith("[") ? 60 : 5000;
            String chain = IntStream.range(0, length)
                    .mapToObj(i -> "v" + i + " = " + link.formatted(i + 1) + "\n")
                    .collect(joining());
            Diagnostics diagnostics = new Diagnostics();
            Scope.root(FileAccess.refused("no"))
                    .define("local", parse(chain + "v" + length + " = 1").attributes(), diagnostics);
            assertThatThrownBy(diagnostics::throwIfAny).hasMessageContaining("limit");
        }
    }

    private Value evaluate(String expression) {
        return scope.evaluate(Parser.parseExpression(Source.of("e", expression)));
    }

    private String json(String expression) {
        return Json.encode(evaluate(expression));
    }

    private static Body parse(String text) {
        return Parser.parse(Source.of("f.hcl", text));
    }
}
