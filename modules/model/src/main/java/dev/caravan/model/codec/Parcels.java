package dev.caravan.model.codec;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.caravan.model.Bytes;

/**
 * Records that travel as documents of their own inside others, so that what goes to thousands of nodes is encoded once,
 * and what a node is sent again and again is decoded once. It keeps no record alive. Safe for any thread.
 */
final class Parcels {
    private static final int BYTES_KEPT = 16 << 20;

    private static final Cache<Object, byte[]> SENT = CacheBuilder.newBuilder()
            .weakKeys()
            .maximumWeight(BYTES_KEPT)
            .<Object, byte[]>weigher((_, parcel) -> parcel.length)
            .build();

    private static final Cache<Bytes, Object> RECEIVED = CacheBuilder.newBuilder()
            .weakValues()
            .maximumWeight(BYTES_KEPT)
            .<Bytes, Object>weigher((parcel, _) -> parcel.size())
            .build();

    private Parcels() {}

    static byte[] wrap(Object record) {
        byte[] parcel = SENT.getIfPresent(record);
        if (parcel == null) {
            parcel = encode(record.getClass(), record);
            SENT.put(record, parcel);
        }
        return parcel;
    }

    private static <T> byte[] encode(Class<T> type, Object record) {
        return BinaryCodec.write(type, type.cast(record));
    }

    static Object unwrap(Class<?> type, Bytes parcel) {
        Object record = RECEIVED.getIfPresent(parcel);
        if (record == null || !type.isInstance(record)) {
            record = BinaryCodec.read(type, parcel.open());
            RECEIVED.put(parcel, record);
        }
        return record;
    }
}
