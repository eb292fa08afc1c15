package dev.caravan.state.command;

import dev.caravan.model.quota.QuotaSpec;
import dev.caravan.state.EventType;
import dev.caravan.state.Feature;
import dev.caravan.state.Quotas;
import dev.caravan.state.Refusal;
import dev.caravan.state.Transaction;
import java.util.List;
import java.util.regex.Pattern;

/** The commands about resource quotas. A lower limit stops nothing: it only keeps usage from growing. */
public sealed interface QuotaCommand extends Command {
    @Override
    default Feature feature() {
        return Feature.QUOTAS;
    }

    record PutQuota(QuotaSpec quota) implements QuotaCommand {
        private static final Pattern NAME = Pattern.compile("[a-zA-Z0-9_-]{1,128}");

        @Override
        public void apply(Transaction transaction) {
            Naming.check("quota", quota.name(), NAME, quota.description());
            List<String> mistakes = quota.mistakes();
            if (!mistakes.isEmpty())
                throw Refusal.invalid("invalid quota \"%s\": %s".formatted(quota.name(), String.join("; ", mistakes)));
            QuotaSpec old = transaction.quotas().get(quota.name());
            transaction
                    .quotas()
                    .put(quota.canonical()
                            .with()
                            .createIndex(old == null ? transaction.index() : old.createIndex())
                            .modifyIndex(transaction.index())
                            .build());
        }

        @Override
        public EventType eventType() {
            return EventType.QUOTA_UPSERTED;
        }
    }

    record DeleteQuota(String name) implements QuotaCommand {
        @Override
        public void apply(Transaction transaction) {
            transaction.quotas().require(name, "quota");
            List<String> users = Quotas.namespacesUnder(transaction.before(), name);
            if (!users.isEmpty())
                throw Refusal.invalid(
                        "quota \"%s\" is in use by these namespaces: %s".formatted(name, String.join(", ", users)));
            transaction.quotas().remove(name);
        }

        @Override
        public EventType eventType() {
            return EventType.QUOTA_DELETED;
        }
    }
}
