package dev.caravan.cli.namespace;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.SpecFiles;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import dev.caravan.hcl.source.Source;
import dev.caravan.jobspec.RecordBinder;
import dev.caravan.model.namespace.Namespace;
import dev.caravan.model.schema.Hcl;
import dev.caravan.model.schema.Required;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

final class NamespaceApply extends ApiCommand {
    private record NamespaceFile(
            @Required String name,
            String description,
            String quota,
            Namespace.@Nullable Capabilities capabilities,
            @Nullable Pools nodePoolConfig,
            Map<String, String> meta) {}

    private record Pools(@Hcl("default") String defaultPool, List<String> allowed, List<String> denied) {}

    private final Option<String> description = options.text("description", "text", "What the namespace is for.");
    private final Option<String> quota = options.text("quota", "name", "The quota to attach.");
    private final Option<Boolean> json = options.flag("json", "The file is JSON, as the API has it.");

    NamespaceApply(Terminal terminal) {
        super(terminal, "<name|path>", """
                Creates or updates a namespace. The argument is a file that describes it, "-" for standard input, or else
                its name.""");
    }

    static Namespace parseHcl(Source source) {
        NamespaceFile file = RecordBinder.bind(NamespaceFile.class, source);
        Pools pools = file.nodePoolConfig();
        return new Namespace(
                file.name(),
                file.description(),
                file.quota(),
                file.capabilities(),
                pools == null
                        ? null
                        : new Namespace.NodePoolConfiguration(pools.defaultPool(), pools.allowed(), pools.denied()),
                file.meta(),
                0,
                0);
    }

    @Override
    protected int execute(List<String> arguments) {
        Namespace given = read(arguments.getFirst());
        Namespace namespace = given.with()
                .description(description.orElse(given.description()))
                .quota(quota.orElse(given.quota()))
                .build();
        api().at("/v1/namespace").put(namespace);
        terminal.println("Successfully applied namespace " + Text.quote(namespace.name()) + "!");
        return 0;
    }

    private Namespace read(String argument) {
        Path path = Path.of(argument);
        if (argument.equals("-") || json.get() || (Files.exists(path) && !Files.isDirectory(path))) {
            Source source = SpecFiles.read(terminal, argument);
            return json.get() ? SpecFiles.parseJson(Namespace.class, source) : parseHcl(source);
        }
        return api().at("/v1/namespace/{}", argument)
                .find(Namespace.class)
                .orElse(new Namespace(argument, "", "", null, null, Map.of(), 0, 0));
    }
}
