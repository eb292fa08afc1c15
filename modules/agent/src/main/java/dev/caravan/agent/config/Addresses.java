package dev.caravan.agent.config;

import dev.caravan.template.AddressTemplate;
import dev.caravan.template.value.TemplateException;
import dev.caravan.text.HostPort;
import java.util.ArrayList;
import java.util.stream.Stream;

/** Addresses as the configuration writes them, which may be templates. */
final class Addresses {
    private Addresses() {}

    /** Fills in a template such as <code>{{ GetPrivateIP }}</code>, and throws IllegalArgumentException if that finds nothing. */
    static String expand(String text) {
        if (!text.contains("{{")) return text;
        try {
            String found = AddressTemplate.evaluate(text).strip();
            if (!found.isEmpty()) return found;
        } catch (TemplateException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
        throw new IllegalArgumentException(text + " finds no address on this machine");
    }

    /** A setting's list of servers. */
    static Stream<HostPort> listed(Settings block, String key, int defaultPort) {
        var addresses = new ArrayList<HostPort>();
        for (String text : block.list(key)) {
            try {
                if (text.contains("provider=") || text.startsWith("exec=")) {
                    block.caution(
                            key,
                            "has an entry that is passed over: Caravan asks no cloud or program for servers, so list their names or addresses");
                } else addresses.add(HostPort.parse(expand(text), defaultPort));
            } catch (IllegalArgumentException e) {
                block.reject(key, "is not valid: " + e.getMessage());
            }
        }
        return addresses.stream();
    }
}
