package dev.caravan.protocol;

import dev.caravan.tls.AgentTls;
import io.grpc.netty.shaded.io.netty.handler.ssl.ApplicationProtocolConfig;
import io.grpc.netty.shaded.io.netty.handler.ssl.ClientAuth;
import io.grpc.netty.shaded.io.netty.handler.ssl.IdentityCipherSuiteFilter;
import io.grpc.netty.shaded.io.netty.handler.ssl.JdkSslContext;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContext;
import java.io.IOException;
import javax.net.ssl.SSLContext;

/** The JDK's TLS in the form that gRPC takes. Both ends always show a certificate. */
final class GrpcTls {
    private static final ApplicationProtocolConfig HTTP2 = new ApplicationProtocolConfig(
            ApplicationProtocolConfig.Protocol.ALPN,
            ApplicationProtocolConfig.SelectorFailureBehavior.NO_ADVERTISE,
            ApplicationProtocolConfig.SelectedListenerFailureBehavior.ACCEPT,
            "h2");

    private GrpcTls() {}

    static SslContext accepting(AgentTls tls) {
        return wrap(tls, tls.accepting(), false);
    }

    static SslContext dialling(AgentTls tls, String region) throws IOException {
        return wrap(tls, tls.dialling(region), true);
    }

    private static SslContext wrap(AgentTls tls, SSLContext context, boolean dials) {
        return new JdkSslContext(
                context,
                dials,
                tls.cipherSuites(),
                IdentityCipherSuiteFilter.INSTANCE,
                HTTP2,
                ClientAuth.REQUIRE,
                tls.protocols(),
                false);
    }
}
