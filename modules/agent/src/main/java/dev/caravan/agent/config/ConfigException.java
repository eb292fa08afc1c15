package dev.caravan.agent.config;

import java.util.List;

/** Everything that is wrong with a configuration. The message is ready to print. */
public final class ConfigException extends Exception {
    ConfigException(List<String> mistakes) {
        super(String.join("\n", mistakes));
    }
}
