package dev.caravan.jobspec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.caravan.hcl.eval.Scope;
import dev.caravan.hcl.eval.ScopedBlock;
import dev.caravan.hcl.function.FileAccess;
import dev.caravan.hcl.source.Diagnostic;
import dev.caravan.hcl.source.Diagnostics;
import dev.caravan.hcl.source.HclException;
import dev.caravan.hcl.source.Range;
import dev.caravan.hcl.source.Source;
import dev.caravan.hcl.syntax.Attribute;
import dev.caravan.hcl.syntax.Block;
import dev.caravan.hcl.syntax.Body;
import dev.caravan.hcl.syntax.JsonSyntax;
import dev.caravan.hcl.syntax.Parser;
import dev.caravan.model.codec.CodecException;
import dev.caravan.model.codec.Inline;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Submission;
import dev.caravan.model.schema.Assignable;
import dev.caravan.model.schema.Defaults;
import dev.caravan.model.schema.Stage;
import dev.caravan.model.validation.Problem;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A job as its file declares it, before admission, together with the text that it came from. Both ways of parsing
 * throw {@link HclException}, whose message shows every mistake with its place.
 */
public final class JobFile {
    /**
     * What an HCL file is evaluated with.
     *
     * @param files {@link FileAccess#refused} unless the file is the local user's own
     */
    public record Options(Variables variables, FileAccess files) {}

    /** Reads a job under the key "Job", or a bare one. */
    private record Envelope(@Nullable Job job, @Inline Job bare) {}

    private final Job job;
    private final Submission submission;
    private final String name;
    private final Function<String, Optional<Range>> places;

    private JobFile(Job job, Submission submission, String name, Function<String, Optional<Range>> places) {
        this.job = job;
        this.submission = submission;
        this.name = name;
        this.places = places;
    }

    public static JobFile parseHcl(Source source, Options options) {
        Body file = JsonSyntax.looksLikeJson(source) ? JsonJobSyntax.parse(source) : Parser.parse(source);
        Diagnostics diagnostics = new Diagnostics();
        file.allowOnly(List.of(), List.of("job", "variable", "variables", "locals"), diagnostics);
        Scope constants = Scope.root(options.files());
        InputVariables variables = new InputVariables(file, constants, diagnostics);
        Scope scope = constants.with("var", variables.resolve(options.variables()));
        Optional<Block> block = onlyJob(file, source, diagnostics);
        diagnostics.throwIfAny();

        // Any other name is one that the scheduler or the node fills in, such as attr.cpu.arch or NOMAD_PORT_http.
        Scope withLocals = scope.passingThrough(_ -> true).define("local", locals(file, diagnostics), diagnostics);
        RecordBinder binder = new RecordBinder(JobShorthands.ALL, map -> map.has(Assignable.class), diagnostics);
        Job written = binder.bind(Job.class, new ScopedBlock(block.orElseThrow(), withLocals));
        diagnostics.throwIfAny();

        Submission submission = new Submission(
                wellFormed(source),
                "hcl2",
                variables.givenOneByOne(options.variables()),
                options.variables().files().stream().map(JobFile::wellFormed).collect(Collectors.joining("\n")));
        Origins origins = binder.origins();
        return new JobFile(
                Defaults.fill(written, Stage.PARSED), submission, source.name(), path -> origins.find(written, path));
    }

    /** Reads the JSON of the API, as {@code job run -output} and {@code job inspect} print it. */
    public static JobFile parseJson(Source source) {
        try {
            Envelope envelope = JsonCodec.read(Envelope.class, source.validText());
            Job job = requireNonNullElse(envelope.job(), envelope.bare());
            if (job.id().isEmpty()) {
                throw new HclException(source.range(0, 0), "This JSON holds no job: it has no \"ID\".");
            }
            return new JobFile(
                    job, new Submission(source.text(), "json", Map.of(), ""), source.name(), _ -> Optional.empty());
        } catch (CodecException e) {
            throw new HclException(at(source, e.line(), e.column()), "Invalid JSON job: " + e.getMessage());
        }
    }

    public Job job() {
        return job;
    }

    public Submission submission() {
        return submission;
    }

    /** Shows what validation found in the admitted job, each problem with its place in the file and that line. */
    public String explain(List<Problem> problems) {
        return problems.stream()
                .map(problem -> places.apply(problem.path())
                        .map(range -> new Diagnostic(range, problem.message()).render())
                        .orElse(name + ": " + problem.message()))
                .collect(Collectors.joining("\n"));
    }

    private static Optional<Block> onlyJob(Body file, Source source, Diagnostics diagnostics) {
        List<Block> jobs = file.blocks("job");
        if (jobs.isEmpty()) {
            diagnostics.error(source.range(0, 0), "This file has no job block.");
        }
        jobs.stream()
                .skip(1)
                .forEach(extra -> diagnostics.error(extra.typeRange(), "A file can hold only one job block."));
        return jobs.stream().findFirst();
    }

    /** Of two with one name, the later counts. */
    private static List<Attribute> locals(Body file, Diagnostics diagnostics) {
        Map<String, Attribute> locals = new LinkedHashMap<>();
        for (Block block : file.blocks("locals")) {
            block.body().blocks().forEach(inner -> diagnostics.error(inner.typeRange(), "No block is expected here."));
            block.body().attributes().forEach(attribute -> locals.put(attribute.name(), attribute));
        }
        return List.copyOf(locals.values());
    }

    /** A comment may hold bytes that are not UTF-8, which JSON cannot carry. */
    private static String wellFormed(Source source) {
        return new String(source.text().getBytes(UTF_8), UTF_8);
    }

    private static Range at(Source source, int line, int column) {
        String text = source.text();
        int start = 0;
        for (int i = 1; i < line && text.indexOf('\n', start) >= 0; i++) {
            start = text.indexOf('\n', start) + 1;
        }
        int offset = Math.min(text.length(), start + column - 1);
        return source.range(offset, Math.min(text.length(), offset + 1));
    }
}
