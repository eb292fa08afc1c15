package dev.caravan.cli.quota;

import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.client.Response;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.command.Prefixes;
import dev.caravan.cli.output.Table;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.quota.QuotaSpec;
import java.util.List;

final class QuotaList extends ApiCommand {
    private final DataFormat format = new DataFormat(options, terminal);

    QuotaList(Terminal terminal) {
        super(terminal, "", "Lists the quotas.");
    }

    /** The quota that a prefix stands for. */
    static Response find(ApiClient api, String prefix) {
        List<QuotaSpec> matches = api.at("/v1/quotas").with("prefix", prefix).list(QuotaSpec.class);
        return api.at(
                        "/v1/quota/{}",
                        Prefixes.byName("quota", prefix, matches, QuotaSpec::name, QuotaList::table)
                                .name())
                .get();
    }

    private static String table(List<QuotaSpec> quotas) {
        return Table.<QuotaSpec>of(quotas)
                .column("Name", QuotaSpec::name)
                .column("Description", QuotaSpec::description)
                .orElse("No quotas found");
    }

    @Override
    protected int execute(List<String> arguments) {
        return format.printList(api().at("/v1/quotas").get(), QuotaSpec.class, QuotaList::table);
    }
}
