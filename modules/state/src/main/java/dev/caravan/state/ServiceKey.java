package dev.caravan.state;

import dev.caravan.model.service.ServiceRegistration;
import java.util.Comparator;

public record ServiceKey(String namespace, String name, String id) implements Comparable<ServiceKey> {
    private static final Comparator<ServiceKey> ORDER = Comparator.comparing(ServiceKey::namespace)
            .thenComparing(ServiceKey::name)
            .thenComparing(ServiceKey::id);

    public static ServiceKey of(ServiceRegistration service) {
        return new ServiceKey(service.namespace(), service.serviceName(), service.id());
    }

    @Override
    public int compareTo(ServiceKey other) {
        return ORDER.compare(this, other);
    }
}
