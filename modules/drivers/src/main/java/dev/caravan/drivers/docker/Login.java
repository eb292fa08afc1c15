package dev.caravan.drivers.docker;

import dev.caravan.model.codec.JsonCodec;
import java.util.Base64;
import java.util.Map;

/** Credentials for a registry. Any part may be empty. */
record Login(String username, String password, String identityToken, String email, String server) {
    static final Login NONE = new Login("", "", "", "", "");

    boolean isEmpty() {
        return username.isEmpty() && password.isEmpty() && identityToken.isEmpty();
    }

    /** The value of the {@code X-Registry-Auth} header. */
    String header() {
        Map<String, String> fields = Map.of(
                "username", username,
                "password", password,
                "identitytoken", identityToken,
                "email", email,
                "serveraddress", server);
        return Base64.getUrlEncoder().encodeToString(JsonCodec.write(fields));
    }

    /** Keeps secrets out of logs. */
    @Override
    public String toString() {
        return "Login[" + username + "]";
    }
}
