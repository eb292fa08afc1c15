package dev.caravan.cli.alloc;

import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.client.Response;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.command.Verbose;
import dev.caravan.cli.output.Fields;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.Id;
import dev.caravan.model.codec.JsonCodec;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;

final class AllocChecks extends ApiCommand {
    /** @param timestamp in Unix seconds */
    record Result(
            String id,
            String check,
            String group,
            String task,
            String service,
            String status,
            int statusCode,
            String mode,
            long timestamp,
            String output) {
        String owner() {
            return task.isEmpty() ? "(group)" : task;
        }
    }

    private final DataFormat format = new DataFormat(options, terminal);

    AllocChecks(Terminal terminal) {
        super(
                terminal,
                "<allocation>",
                "Shows the latest result of each check of an allocation's services with the provider \"nomad\".");
        Verbose.declare(options);
    }

    static Response fetch(ApiClient api, Id allocation) {
        return api.at("/v1/client/allocation/{}/checks", allocation).get();
    }

    static List<Result> results(Response reply) {
        return JsonCodec.readMap(Result.class, reply.body()).values().stream()
                .sorted(Comparator.comparing(Result::service).thenComparing(Result::check))
                .toList();
    }

    @Override
    protected int execute(List<String> arguments) {
        Response reply = fetch(api(), Allocations.resolve(api(), arguments.getFirst()));
        if (format.isChosen()) return format.print(reply.tree(), Object.class);
        List<Result> results = results(reply);
        terminal.println("Status of " + results.size() + " Nomad Service Checks");
        for (Result result : results) {
            terminal.println("\n"
                    + new Fields()
                            .add("ID", result.id())
                            .add("Name", result.check())
                            .add("Group", result.group())
                            .add("Task", result.owner())
                            .add("Service", result.service())
                            .add("Status", result.status())
                            .addIf(result.statusCode() > 0, "StatusCode", result.statusCode())
                            .add("Mode", result.mode())
                            .add("Timestamp", Instant.ofEpochSecond(result.timestamp()))
                            .add("Output", result.output()));
        }
        return 0;
    }
}
