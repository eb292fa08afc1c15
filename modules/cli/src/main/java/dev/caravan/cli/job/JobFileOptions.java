package dev.caravan.cli.job;

import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.Options;
import dev.caravan.cli.command.SpecFiles;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.hcl.function.FileAccess;
import dev.caravan.hcl.source.Source;
import dev.caravan.jobspec.JobFile;
import dev.caravan.jobspec.Variables;
import dev.caravan.model.job.Job;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The flags with which {@code run}, {@code plan} and {@code validate} read a job file. */
final class JobFileOptions {
    static final String ABOUT_PATH = "The path may also be \"-\" for standard input, or an http or https URL.";

    private static final int DOWNLOAD_TIMEOUT_MILLIS = 60_000;

    private final Terminal terminal;
    private final Option<Boolean> json;
    private final Option<Boolean> strict;
    private final Option<Map<String, String>> variables;
    private final Option<List<String>> variableFiles;
    private final Option<String> consulNamespace;
    private final Option<String> vaultNamespace;

    JobFileOptions(Options options, Terminal terminal) {
        this.terminal = terminal;
        json = options.flag("json", "The file is JSON, as \"job run -output\" and \"job inspect\" print it.");
        strict = options.flag(
                "hcl2-strict", true, "Refuse values for variables that the file does not declare. On by default.");
        variables = options.pairs("var", "Set a variable of the job file.");
        variableFiles = options.repeated("var-file", "file", "Read variables from a file in HCL or JSON.");
        consulNamespace = options.text("consul-namespace", "name", "Store this Consul namespace in the job.");
        vaultNamespace = options.text("vault-namespace", "name", "Store this Vault namespace in the job.");
    }

    LocalJob read(String path) {
        json.excludes(variables);
        json.excludes(variableFiles);
        Source source = path.startsWith("http://") || path.startsWith("https://")
                ? download(path)
                : SpecFiles.read(terminal, path);
        JobFile file = json.get() ? JobFile.parseJson(source) : JobFile.parseHcl(source, hclOptions());
        Job job = file.job();
        if (consulNamespace.isGiven()) job = job.withConsulNamespace(consulNamespace.get());
        if (vaultNamespace.isGiven()) job = job.withVaultNamespace(vaultNamespace.get());
        return new LocalJob(file, job);
    }

    /** The flags that would read the same job again. */
    List<String> words() {
        List<String> words = new ArrayList<>();
        if (json.get()) words.add("-json");
        if (!strict.get()) words.add("-hcl2-strict=false");
        variables.get().forEach((name, value) -> words.add("-var=" + name + "=" + value));
        variableFiles.get().forEach(file -> words.add("-var-file=" + file));
        if (consulNamespace.isGiven()) words.add("-consul-namespace=" + consulNamespace.get());
        if (vaultNamespace.isGiven()) words.add("-vault-namespace=" + vaultNamespace.get());
        return words;
    }

    private JobFile.Options hclOptions() {
        List<Source> files = variableFiles.get().stream()
                .map(path -> SpecFiles.read(terminal, path))
                .toList();
        return new JobFile.Options(
                new Variables(variables.get(), files, terminal.environment(), strict.get()),
                FileAccess.from(Path.of("")));
    }

    private static Source download(String url) {
        try {
            var http = (HttpURLConnection) new URI(url).toURL().openConnection();
            http.setConnectTimeout(DOWNLOAD_TIMEOUT_MILLIS);
            http.setReadTimeout(DOWNLOAD_TIMEOUT_MILLIS);
            if (http.getResponseCode() != HttpURLConnection.HTTP_OK)
                throw new IOException("status " + http.getResponseCode());
            try (InputStream in = http.getInputStream()) {
                return Source.read(url, in);
            }
        } catch (IOException e) {
            throw CommandException.cannot("download " + url, e);
        } catch (URISyntaxException e) {
            throw new CommandException("Invalid URL: " + e.getMessage(), e);
        }
    }
}
