package dev.caravan.state.command;

import dev.caravan.model.Id;
import dev.caravan.model.volume.DynamicVolume;
import dev.caravan.state.EventType;
import dev.caravan.state.Transaction;

/** The commands about dynamic host volumes. The node has done its part by the time that they are proposed. */
public sealed interface VolumeCommand extends Command {
    record PutVolume(DynamicVolume volume) implements VolumeCommand {
        @Override
        public void apply(Transaction transaction) {
            transaction.namespaces().require(volume.namespace(), "namespace");
            DynamicVolume old = transaction.volumes().get(volume.key());
            transaction
                    .volumes()
                    .put(volume.with()
                            .createIndex(old == null ? transaction.index() : old.createIndex())
                            .createTime(old == null ? transaction.now() : old.createTime())
                            .modifyIndex(transaction.index())
                            .modifyTime(transaction.now())
                            .build());
        }

        @Override
        public EventType eventType() {
            return EventType.HOST_VOLUME_REGISTERED;
        }
    }

    record DeleteVolume(Id id) implements VolumeCommand {
        @Override
        public void apply(Transaction transaction) {
            transaction.volumes().remove(id);
        }

        @Override
        public EventType eventType() {
            return EventType.HOST_VOLUME_DEREGISTERED;
        }
    }
}
