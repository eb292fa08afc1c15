package dev.caravan.node.template;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.integrations.vault.VaultQuery;
import dev.caravan.integrations.vault.VaultSecret;
import dev.caravan.template.value.Arguments;
import dev.caravan.template.value.Struct;
import dev.caravan.template.value.TemplateException;
import dev.caravan.template.value.TemplateFunction;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The template functions that read from Vault, and the forms that templates written for Nomad expect of their results. */
final class VaultFunctions {
    private final TemplateSite site;
    private final String destination;
    private final Dependencies dependencies;

    /** @param destination the template's, as it is written */
    VaultFunctions(TemplateSite site, String destination, Dependencies dependencies) {
        this.site = site;
        this.destination = destination;
        this.dependencies = dependencies;
    }

    Map<String, TemplateFunction> all() {
        return Map.of(
                "secret", TemplateFunction.between(0, Integer.MAX_VALUE, this::secret),
                "secrets", TemplateFunction.of(1, arguments -> secrets(arguments.string(0))),
                "pkiCert", TemplateFunction.between(1, Integer.MAX_VALUE, this::certificate));
    }

    private @Nullable Object secret(Arguments arguments) {
        if (arguments.size() == 0 || arguments.string(0).isEmpty()) return null;
        String path = arguments.string(0);
        VaultSecret secret =
                ask(arguments.size() == 1 ? new VaultQuery.Read(path) : new VaultQuery.Write(path, pairs(arguments)));
        return secret == null ? null : viewOf(secret);
    }

    private Object secrets(String folder) {
        VaultSecret listing = folder.isEmpty() ? null : ask(new VaultQuery.Listing(folder));
        return listing == null ? List.of() : listing.data().getOrDefault("keys", List.of());
    }

    private @Nullable Object certificate(Arguments arguments) {
        try {
            String file = site.destination(destination).toString();
            VaultSecret issued = ask(new VaultQuery.Certificate(arguments.string(0), pairs(arguments), file));
            return issued == null ? null : pemOf(issued.data());
        } catch (IOException e) {
            throw new TemplateException(destination + ": " + TemplateFile.describe(e));
        }
    }

    private @Nullable VaultSecret ask(VaultQuery query) {
        Function<VaultQuery, Source<VaultSecret>> vault = site.vault();
        if (vault == null) throw new TemplateException("the task has no vault block, and so no token to read with");
        return dependencies.ask(vault.apply(query));
    }

    /** The arguments after the path. An empty one asks for a write that has no data. */
    private static Map<String, String> pairs(Arguments arguments) {
        var data = new TreeMap<String, String>();
        for (int i = 1; i < arguments.size(); i++) {
            if (arguments.string(i).isEmpty()) continue;
            String[] pair = arguments.string(i).split("=", 2);
            if (pair.length != 2) throw new TemplateException("argument " + (i + 1) + " is not of the form key=value");
            data.put(pair[0].strip(), pair[1].strip());
        }
        return data;
    }

    private static Object viewOf(VaultSecret secret) {
        VaultSecret.Auth auth = secret.auth();
        return Struct.builder("Secret")
                .field("RequestID", secret.requestId())
                .field("LeaseID", secret.leaseId())
                .field("LeaseDuration", secret.leaseDuration())
                .field("Renewable", secret.renewable())
                .field("Data", secret.data())
                .field("Warnings", secret.warnings().isEmpty() ? null : secret.warnings())
                .field("Auth", auth == null ? null : viewOf(auth))
                .field("WrapInfo", null)
                .build();
    }

    private static Object viewOf(VaultSecret.Auth auth) {
        return Struct.builder("SecretAuth")
                .field("ClientToken", auth.clientToken())
                .field("Accessor", auth.accessor())
                .field("Policies", auth.policies())
                .field("Metadata", auth.metadata())
                .field("LeaseDuration", auth.leaseDuration())
                .field("Renewable", auth.renewable())
                .build();
    }

    /** Each part ends in a newline, whether it came from Vault or from the destination, so that both render alike. */
    private static Object pemOf(Map<String, Object> data) {
        List<?> chain = data.get("ca_chain") instanceof List<?> list ? list : List.of();
        return Struct.builder("PemEncoded")
                .field("Cert", pem(data.get("certificate")))
                .field("Key", pem(data.get("private_key")))
                .field("CA", pem(data.get("issuing_ca")))
                .field("CAChain", chain.stream().map(VaultFunctions::pem).toList())
                .getter("Data", () -> pemOf(data))
                .build();
    }

    private static String pem(@Nullable Object block) {
        String text = requireNonNullElse(block, "").toString().strip();
        return text.isEmpty() ? "" : text + "\n";
    }
}
