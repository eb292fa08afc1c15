package dev.caravan.cli.migrate;

import dev.caravan.cli.command.Command;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.output.Style;
import dev.caravan.cli.output.Terminal;
import java.util.List;
import java.util.Optional;

final class MigrateCheck extends Command {
    private final NomadOptions from = new NomadOptions(options, terminal);
    private final Option<String> only = options.text("namespace", "name", "Check only this namespace's jobs.");

    MigrateCheck(Terminal terminal) {
        super(terminal, "", """
                Reads every job of a Nomad cluster, and reports whether Caravan will run it as it is, and if not,
                why. It changes nothing, and needs no Caravan agent.

                Exits with 2 if some job will not run.""");
    }

    @Override
    protected int execute(List<String> arguments) {
        Nomad nomad = from.connect();
        nomad.checkAccess();
        int all = 0;
        int running = 0;
        for (String namespace : nomad.namespaces(only.get())) {
            for (String id : nomad.in(namespace).jobs()) {
                Optional<Verdict> verdict = nomad.in(namespace).findJob(id).map(Verdict::of);
                if (verdict.isEmpty()) continue;
                show(namespace + "/" + id, verdict.get());
                all++;
                if (verdict.get().runs()) running++;
            }
        }
        terminal.println("\n" + running + " of " + all + " jobs will run as they are.");
        return running == all ? 0 : MigrateCommands.INCOMPLETE;
    }

    private void show(String job, Verdict verdict) {
        terminal.println(job + ": "
                + (verdict.runs()
                        ? terminal.paint(Style.GREEN, "will run as it is")
                        : terminal.paint(Style.RED, "will not run as it is")));
        verdict.obstacles().forEach(obstacle -> terminal.println("  - " + obstacle));
        verdict.needs().forEach(need -> terminal.println("  note: it needs " + need));
    }
}
