package dev.caravan.integrations.vault;

import dev.caravan.integrations.http.Call;
import java.util.List;

/**
 * A path in Vault as a job writes it.
 *
 * @param path with no slash at either end
 * @param query empty for none
 */
record SecretPath(String path, String query) {
    private static final List<String> KV_SECTIONS = List.of("data/", "metadata/", "subkeys/");

    static SecretPath parse(String reference) {
        String[] parts = reference.strip().split("\\?", 2);
        return new SecretPath(
                parts[0].replaceAll("/+", "/").replaceAll("^/|/$", ""), parts.length == 2 ? parts[1] : "");
    }

    /** Puts in the section that version 2 of KV wants after the mount, unless the path names one itself. */
    SecretPath under(String mount, String section) {
        String whole = path + "/";
        int start = endOf(mount, whole);
        if (start < 0) return this;
        String rest = whole.substring(start);
        // "secret/data" alone is a secret called data, but "secret/metadata" is the top folder.
        boolean named = section.equals("metadata")
                ? rest.startsWith("metadata/")
                : KV_SECTIONS.stream().anyMatch(known -> rest.startsWith(known) && !rest.equals(known));
        return named ? this : new SecretPath(parse(whole.substring(0, start) + section + "/" + rest).path, query);
    }

    /** The path may begin with a namespace, which Vault leaves out of the mount's name. */
    private static int endOf(String mount, String path) {
        int at = ("/" + path).indexOf("/" + mount);
        return at < 0 ? -1 : at + mount.length();
    }

    Call call(String method) {
        Call call = Call.of(method, "/v1/" + path);
        for (String pair : query.split("&", -1)) {
            String[] parts = pair.split("=", 2);
            if (parts.length == 2) call = call.query(parts[0], parts[1]);
        }
        return call;
    }
}
