package dev.caravan.scheduler.placement;

import dev.caravan.model.node.NodeProfile;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.function.Predicate;

/** The nodes that meet each recently used rule. A rule is tried again only on the nodes that have changed since. */
final class RuleCache {
    private static final int RULES_KEPT = 4096;

    private final Ledger ledger;
    private final SequencedMap<NodeRule, Verdicts> byLastUse = new LinkedHashMap<>(64, 0.75f, true);

    private static final class Verdicts {
        final BitSet slots = new BitSet();
        long revision;
    }

    RuleCache(Ledger ledger) {
        this.ledger = ledger;
    }

    BitSet meeting(NodeRule rule) {
        Verdicts verdicts = byLastUse.computeIfAbsent(rule, _ -> new Verdicts());
        if (byLastUse.size() > RULES_KEPT) byLastUse.pollFirstEntry();
        if (verdicts.revision == ledger.revision()) return verdicts.slots;
        Predicate<NodeProfile> test = rule.compile();
        for (int slot = 0; slot < ledger.size(); slot++) {
            Host host = ledger.hostOrNull(slot);
            if (host == null) {
                verdicts.slots.clear(slot);
            } else if (host.revision() > verdicts.revision) {
                verdicts.slots.set(slot, test.test(host.profile()));
            }
        }
        verdicts.revision = ledger.revision();
        return verdicts.slots;
    }
}
