package dev.caravan.cli.tls;

import static java.util.stream.Collectors.joining;

import dev.caravan.tls.KeyedChain;
import dev.caravan.tls.Names;
import dev.caravan.tls.Pem;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.AuthorityKeyIdentifier;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.GeneralSubtree;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.asn1.x509.NameConstraints;
import org.bouncycastle.asn1.x509.SubjectKeyIdentifier;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** Makes certificates for new P-256 keys. Bouncy Castle lays them out, and the JDK does the cryptography. */
final class Certificates {
    private static final int SERIAL_BITS = 127;
    /** So that a machine whose clock is a little behind takes a new certificate at once. */
    private static final Duration BACKDATING = Duration.ofMinutes(1);

    private final KeyPair keys;
    private final BigInteger serial = new BigInteger(SERIAL_BITS, new SecureRandom()).add(BigInteger.ONE);
    private final Date start;
    private final Date end;

    private Certificates(int days) throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(new ECGenParameterSpec("secp256r1"));
        keys = generator.generateKeyPair();
        Instant now = Instant.now();
        start = Date.from(now.minus(BACKDATING));
        end = Date.from(now.plus(Duration.ofDays(days)));
    }

    /**
     * @param subject by the short names of its parts, such as "CN"; empty for a name of its own
     * @param domains the only ones that it may issue for; empty for any
     */
    static KeyedChain authority(Map<String, String> subject, List<String> domains, int days)
            throws IOException, GeneralSecurityException {
        var made = new Certificates(days);
        X500Name name = nameOf(subject.isEmpty() ? Map.of("CN", "Caravan Agent CA " + made.serial) : subject);
        X509v3CertificateBuilder builder =
                made.describe(name, name, true, KeyUsage.digitalSignature | KeyUsage.keyCertSign | KeyUsage.cRLSign);
        if (!domains.isEmpty()) {
            GeneralSubtree[] permitted = domains.stream()
                    .map(domain -> new GeneralSubtree(new GeneralName(GeneralName.dNSName, domain)))
                    .toArray(GeneralSubtree[]::new);
            builder.addExtension(Extension.nameConstraints, true, new NameConstraints(permitted, null));
        }
        return made.sign(builder, made.keys.getPrivate());
    }

    /** A certificate for both ends of a connection, whose subject is its first host name. */
    static KeyedChain issue(KeyedChain authority, Names names, int days) throws IOException, GeneralSecurityException {
        var made = new Certificates(days);
        X509Certificate issuer = authority.certificate();
        GeneralName[] alternatives = Stream.concat(
                        names.hosts().stream().map(host -> new GeneralName(GeneralName.dNSName, host)),
                        names.addresses().stream().map(address -> new GeneralName(GeneralName.iPAddress, address)))
                .toArray(GeneralName[]::new);
        X509v3CertificateBuilder builder = made.describe(
                        X500Name.getInstance(issuer.getSubjectX500Principal().getEncoded()),
                        nameOf(Map.of("CN", names.hosts().getFirst())),
                        false,
                        KeyUsage.digitalSignature)
                .addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(new KeyPurposeId[] {
                    KeyPurposeId.id_kp_serverAuth, KeyPurposeId.id_kp_clientAuth
                }))
                .addExtension(Extension.subjectAlternativeName, false, new GeneralNames(alternatives));
        // Copied, since tools work it out in different ways.
        byte[] issuerKeyId = issuer.getExtensionValue(Extension.subjectKeyIdentifier.getId());
        if (issuerKeyId != null) {
            byte[] id = SubjectKeyIdentifier.getInstance(JcaX509ExtensionUtils.parseExtensionValue(issuerKeyId))
                    .getKeyIdentifier();
            builder.addExtension(Extension.authorityKeyIdentifier, false, new AuthorityKeyIdentifier(id));
        }
        return made.sign(builder, authority.key());
    }

    /** The domains that an authority is limited to, if it is. */
    static List<String> permittedDomains(X509Certificate authority) throws IOException {
        byte[] value = authority.getExtensionValue(Extension.nameConstraints.getId());
        if (value == null) return List.of();
        return Stream.ofNullable(NameConstraints.getInstance(JcaX509ExtensionUtils.parseExtensionValue(value))
                        .getPermittedSubtrees())
                .flatMap(Arrays::stream)
                .map(GeneralSubtree::getBase)
                .filter(name -> name.getTagNo() == GeneralName.dNSName)
                .map(name -> name.getName().toString())
                .toList();
    }

    static String issuerCommonName(X509Certificate certificate) {
        return Arrays.stream(X500Name.getInstance(
                                certificate.getIssuerX500Principal().getEncoded())
                        .getRDNs(BCStyle.CN))
                .map(part -> part.getFirst().getValue().toString())
                .collect(joining(", "));
    }

    private static X500Name nameOf(Map<String, String> parts) {
        var name = new X500NameBuilder(BCStyle.INSTANCE);
        // A leading backslash keeps a value that starts with "#" from being read as hex.
        parts.forEach((part, value) -> name.addRDN(BCStyle.INSTANCE.attrNameToOID(part), "\\" + value));
        return name.build();
    }

    private X509v3CertificateBuilder describe(X500Name issuer, X500Name subject, boolean isAuthority, int usage)
            throws IOException, GeneralSecurityException {
        return new JcaX509v3CertificateBuilder(issuer, serial, start, end, subject, keys.getPublic())
                .addExtension(Extension.basicConstraints, true, new BasicConstraints(isAuthority))
                .addExtension(Extension.keyUsage, true, new KeyUsage(usage))
                .addExtension(
                        Extension.subjectKeyIdentifier,
                        false,
                        new JcaX509ExtensionUtils().createSubjectKeyIdentifier(keys.getPublic()));
    }

    private KeyedChain sign(X509v3CertificateBuilder builder, PrivateKey issuerKey) throws GeneralSecurityException {
        try {
            var signer = new JcaContentSignerBuilder(Pem.signatureAlgorithm(issuerKey)).build(issuerKey);
            return new KeyedChain(
                    List.of(new JcaX509CertificateConverter().getCertificate(builder.build(signer))),
                    keys.getPrivate());
        } catch (OperatorCreationException e) {
            throw new GeneralSecurityException(e.getMessage(), e);
        }
    }
}
