package dev.caravan.tls;

import java.net.Socket;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.function.Predicate;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedTrustManager;
import javax.net.ssl.X509TrustManager;

/**
 * Judges a server by its certificate alone, whichever address was dialled. It is a trust manager of the extended kind,
 * or the JDK would add its own check of the address's host.
 */
public final class ServerCheck extends X509ExtendedTrustManager {
    private interface Rule {
        void check(X509Certificate[] chain, String authType) throws CertificateException;
    }

    private final Rule rule;

    private ServerCheck(Rule rule) {
        this.rule = rule;
    }

    /** Takes anyone at all. */
    public static ServerCheck none() {
        return new ServerCheck((_, _) -> {});
    }

    /** @param wanted what {@code test} looks for, in the user's words */
    public static ServerCheck of(X509TrustManager authorities, String wanted, Predicate<Names> test) {
        return new ServerCheck((chain, authType) -> {
            authorities.checkServerTrusted(chain, authType);
            Names names = Names.of(chain[0]);
            if (test.test(names)) return;
            throw new CertificateException("its certificate is not valid for " + wanted
                    + names.regionOfServer()
                            .map(region -> ": it is that of a server in the region \"" + region + "\"")
                            .orElse(""));
        });
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        rule.check(chain, authType);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType, Socket socket)
            throws CertificateException {
        rule.check(chain, authType);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
            throws CertificateException {
        rule.check(chain, authType);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        throw new CertificateException("this check is for servers");
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType, Socket socket)
            throws CertificateException {
        checkClientTrusted(chain, authType);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
            throws CertificateException {
        checkClientTrusted(chain, authType);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return new X509Certificate[0];
    }
}
