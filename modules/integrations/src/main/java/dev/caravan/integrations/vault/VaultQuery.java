package dev.caravan.integrations.vault;

import java.util.Map;

/** Something that a task wants from Vault. Those that are equal share one answer, and so one lease. */
public sealed interface VaultQuery {
    /** How events name it. It leaves out what is written, which may be secret. */
    String describe();

    record Read(String path) implements VaultQuery {
        @Override
        public String describe() {
            return "vault.read(" + path + ")";
        }
    }

    /** The answer's data has the names under {@code keys}. */
    record Listing(String path) implements VaultQuery {
        @Override
        public String describe() {
            return "vault.list(" + path + ")";
        }
    }

    record Write(String path, Map<String, String> data) implements VaultQuery {
        @Override
        public String describe() {
            return "vault.write(" + path + ")";
        }
    }

    /** A write that issues a certificate, unless {@code destination} holds one that is not due yet. */
    record Certificate(String path, Map<String, String> data, String destination) implements VaultQuery {
        @Override
        public String describe() {
            return "vault.pki(" + path + ")";
        }
    }
}
