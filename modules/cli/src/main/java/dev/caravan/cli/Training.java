package dev.caravan.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.caravan.agent.AgentTraining;
import dev.caravan.cli.command.SpecFiles;
import dev.caravan.cli.job.JobCommands;
import dev.caravan.cli.output.Terminal;
import dev.caravan.hcl.function.FileAccess;
import dev.caravan.hcl.source.Source;
import dev.caravan.jobspec.JobFile;
import dev.caravan.jobspec.Variables;
import dev.caravan.model.admission.Admission;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.diff.JobDiff;
import dev.caravan.model.job.Job;
import dev.caravan.model.version.JobStatus;
import dev.caravan.model.view.JobView;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The runs from which the build makes its AOT caches. What they load and link, a later start finds ready. */
public final class Training {
    private static final String ID = "11111111-2222-3333-4444-555555555555";
    private static final List<String> COMMANDS = List.of(
            "version",
            "-h",
            "job run -h",
            "job run -output -",
            "job run -",
            "job run -detach -",
            "job validate -",
            "job plan -",
            "fmt -",
            "status",
            "status example",
            "job status -verbose example",
            "job status -json example",
            "job inspect example",
            "job allocs -t {{range.}}{{.ID|sprig_upper}}{{end}} example",
            "job history example",
            "job dispatch -meta a=b example",
            "job scale example 2",
            "job stop example",
            "alloc status 11",
            "alloc status -json 11",
            "alloc logs 11",
            "alloc logs -tail 11",
            "node status",
            "node status 11",
            "eval list",
            "eval status 11",
            "deployment list",
            "deployment status 11",
            "server members",
            "service list",
            "service info a",
            "namespace list",
            "var get a",
            "var put a b=c",
            "var list",
            "operator api /v1/jobs");

    private Training() {}

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "cli" -> trainCommands();
            case "agent" -> {
                Main.run(Terminal.ofProcess(), List.of("version"));
                AgentTraining.run();
            }
            default -> throw new IllegalArgumentException("there is no training called " + args[0]);
        }
        System.exit(0);
    }

    /** @throws IllegalStateException if a command fails, since it would then train only a part of its code */
    static void trainCommands() throws IOException {
        Terminal.ofProcess().print("");
        byte[] jobFile =
                SpecFiles.example(JobCommands.class, "example.nomad.hcl").getBytes(UTF_8);
        try (CannedAgent agent = cannedAgent()) {
            for (String command : COMMANDS) {
                var output = new ByteArrayOutputStream();
                var input = new ByteArrayInputStream(command.endsWith(" -") ? jobFile : new byte[0]);
                Terminal terminal = new Terminal(
                        input, output, output, Map.of("CARAVAN_ADDR", agent.address()), Terminal.Attended.NONE);
                if (Main.run(terminal, List.of(command.split(" "))) != 0) {
                    throw new IllegalStateException("\"" + command + "\" failed:\n" + output.toString(UTF_8));
                }
            }
        }
    }

    /** An agent with one of everything. In the resource, "$NAME = json" defines a part and "ROUTE = json" a reply. */
    static CannedAgent cannedAgent() throws IOException {
        Source example = Source.of("example", SpecFiles.example(JobCommands.class, "example.nomad.hcl"));
        Job job = Admission.admit(
                JobFile.parseHcl(example, new JobFile.Options(Variables.NONE, FileAccess.from(Path.of(""))))
                        .job());
        String view =
                JsonCodec.writeString(new JobView(job, JobStatus.RUNNING, "", true, 0, null, Instant.now(), 1, 1, 1));
        Map<String, String> parts = new HashMap<>(Map.of("$ID", ID, "$JOB", view));
        parts.put("$DIFF", JsonCodec.writeString(JobDiff.between(job.withPriority(1), job, true)));
        CannedAgent agent = new CannedAgent();
        for (String line :
                SpecFiles.example(Training.class, "training.txt").lines().toList()) {
            String[] sides = line.split(" = ", 2);
            String json = expand(sides[1], parts);
            if (line.startsWith("$")) {
                parts.put(sides[0], json);
            } else {
                agent.reply(expand(sides[0], parts), 200, json);
            }
        }
        return agent;
    }

    private static String expand(String text, Map<String, String> parts) {
        return Pattern.compile("\\$[A-Z]+")
                .matcher(text)
                .replaceAll(name -> Matcher.quoteReplacement(requireNonNull(parts.get(name.group()))));
    }
}
