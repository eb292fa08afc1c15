package dev.caravan.cli.quota;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.quota.QuotaSpec;
import dev.caravan.model.quota.QuotaUsage;
import java.util.List;
import java.util.Map;

final class QuotaInspect extends ApiCommand {
    private record Inspection(QuotaSpec spec, Map<String, QuotaUsage> usages, Map<String, String> usageLookupErrors) {}

    private final DataFormat format = new DataFormat(options, terminal);

    QuotaInspect(Terminal terminal) {
        super(terminal, "<quota>", """
                Prints a quota with its usage in each region. With -json or -t it is the quota alone, as "quota apply -json"
                takes it.""");
    }

    @Override
    protected int execute(List<String> arguments) {
        return format.printOne(QuotaList.find(api(), arguments.getFirst()), QuotaSpec.class, quota -> {
            QuotaReport report = new QuotaReport(api(), quota);
            terminal.println(JsonCodec.writePretty(new Inspection(quota, report.usages(), report.errors())));
        });
    }
}
