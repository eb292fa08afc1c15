package dev.caravan.e2e.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.acl.Acl;
import dev.caravan.acl.Policy;
import dev.caravan.filter.Filter;
import dev.caravan.filter.FilterException;
import dev.caravan.hcl.config.ConfigParser;
import dev.caravan.hcl.eval.Scope;
import dev.caravan.hcl.function.FileAccess;
import dev.caravan.hcl.source.HclException;
import dev.caravan.hcl.source.Source;
import dev.caravan.hcl.syntax.Formatter;
import dev.caravan.hcl.syntax.Parser;
import dev.caravan.jobspec.JobFile;
import dev.caravan.jobspec.Variables;
import dev.caravan.model.admission.Admission;
import dev.caravan.model.codec.BinaryCodec;
import dev.caravan.model.codec.CodecException;
import dev.caravan.model.job.Job;
import dev.caravan.model.validation.JobValidator;
import dev.caravan.state.StateFormat;
import dev.caravan.state.backup.Backup;
import dev.caravan.template.Template;
import dev.caravan.template.value.TemplateException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;

/** The parsers that take input from outside. Each may refuse in its own way, and whatever else it throws is a fault. */
enum Target {
    HCL(Target::syntax, HclException.class),
    EXPRESSION(Target::expression, HclException.class),
    JOB(Target::job, HclException.class),
    TEMPLATE(Target::template, TemplateException.class),
    FILTER(Target::filter, FilterException.class),
    POLICY(Target::policy, HclException.class),
    RPC(Messages::decode, CodecException.class),
    SNAPSHOT(Target::snapshot, IOException.class);

    private static final FileAccess NO_FILES = FileAccess.refused("no files");
    private static final Map<String, Object> DATA = Map.of(
            "ID",
            "web",
            "Priority",
            50L,
            "Stop",
            false,
            "Meta",
            Map.of("k", "v"),
            "Datacenters",
            List.of("east", "west"),
            "Groups",
            List.of(Map.of("Ports", List.of(80L, 4.5))));

    interface Reader {
        void read(byte[] input) throws IOException;
    }

    final Reader reader;
    final Class<? extends Exception> refusal;

    Target(Reader reader, Class<? extends Exception> refusal) {
        this.reader = reader;
        this.refusal = refusal;
    }

    /** Whether the input was accepted. */
    boolean feed(byte[] input) throws IOException {
        try {
            reader.read(input);
            return true;
        } catch (IOException | RuntimeException e) {
            if (refusal.isInstance(e) && e.getMessage() != null) return false;
            throw e;
        }
    }

    private static void syntax(byte[] input) {
        Source source = Source.decode("fuzz", input);
        try {
            ConfigParser.parse(source);
        } catch (HclException _) {
            // The other parser has its turn all the same.
        }
        Parser.parseNativeOrJson(source);
        Formatter.format(source);
    }

    private static void expression(byte[] input) {
        Scope.root(NO_FILES).passingThrough(_ -> true).evaluate(Parser.parseExpression(Source.decode("fuzz", input)));
    }

    private static void job(byte[] input) {
        Source source = Source.decode("fuzz", input);
        JobFile file = source.text().startsWith("{\"Job\"")
                ? JobFile.parseJson(source)
                : JobFile.parseHcl(source, new JobFile.Options(Variables.NONE, NO_FILES));
        Job job = Admission.admit(file.job());
        file.explain(JobValidator.check(job, JobValidator.Settings.DEFAULT).errors());
        BinaryCodec.read(Job.class, BinaryCodec.write(Job.class, job));
    }

    private static void template(byte[] input) {
        Template.builder().parse(new String(input, UTF_8)).renderBytes(DATA);
    }

    private static void filter(byte[] input) {
        Filter.compile(new String(input, UTF_8)).matches(DATA, value -> value);
    }

    private static void policy(byte[] input) {
        Acl acl = Acl.of(List.of(Policy.parse("fuzz", new String(input, UTF_8))));
        acl.allowsVariable("default", "nomad/jobs/web", dev.caravan.acl.VariableRight.READ);
        acl.allowsMount("data", false);
        acl.seesNamespace("a".repeat(100));
    }

    /** Checksums would keep every mutation from the decoder, so what is no archive is read as the state inside one. */
    private static void snapshot(byte[] input) throws IOException {
        if (Backup.isArchive(input)) {
            Backup.read(input);
            return;
        }
        try {
            StateFormat.readSnapshot(new ByteArrayInputStream(input));
        } catch (CodecException | IllegalStateException | UncheckedIOException e) {
            throw new IOException(e.getMessage(), e);
        }
    }
}
