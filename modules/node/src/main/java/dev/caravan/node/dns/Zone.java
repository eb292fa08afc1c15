package dev.caravan.node.dns;

import dev.caravan.model.service.ServiceRegistration;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.xbill.DNS.AAAARecord;
import org.xbill.DNS.ARecord;
import org.xbill.DNS.CNAMERecord;
import org.xbill.DNS.DClass;
import org.xbill.DNS.Name;
import org.xbill.DNS.Record;
import org.xbill.DNS.SOARecord;
import org.xbill.DNS.SRVRecord;
import org.xbill.DNS.TextParseException;
import org.xbill.DNS.Type;

/** The records under {@code nomad.}. None may be cached, since an instance can fail at any time. */
record Zone(Directory directory) {
    static final Name ORIGIN = Name.fromConstantString("nomad.");
    static final Record SOA = new SOARecord(
            ORIGIN,
            DClass.IN,
            0,
            Name.fromConstantString("ns.nomad."),
            Name.fromConstantString("hostmaster.nomad."),
            1,
            3600,
            600,
            86_400,
            0);

    /** Few enough for one message over TCP. */
    private static final int MOST_INSTANCES = 500;

    private static final Pattern LABEL = Pattern.compile("[a-z0-9_-]+");
    private static final Pattern HEX_ADDRESS = Pattern.compile("[0-9a-f]{8}|[0-9a-f]{32}");

    /** What a name that exists has for one type, which may be nothing. */
    record Found(List<Record> answers, List<Record> additional) {
        static final Found NOTHING = new Found(List.of(), List.of());
    }

    /** Empty if there is no such name. The records are owned by the name as it was spelt. */
    Optional<Found> find(Name name, int type) throws TimeoutException, InterruptedException {
        // From the right, and without "nomad" and the root.
        List<String> labels = IntStream.range(0, name.labels() - ORIGIN.labels())
                .mapToObj(i -> name.getLabelString(i).toLowerCase(Locale.ROOT))
                .toList()
                .reversed();
        if (labels.isEmpty()) return Optional.of(type == Type.SOA ? new Found(List.of(SOA), List.of()) : Found.NOTHING);
        if (!labels.stream().allMatch(LABEL.asMatchPredicate())) return Optional.empty();
        List<String> rest = labels.subList(1, labels.size());
        return switch (labels.getFirst()) {
            case "service" -> rest.isEmpty() ? Optional.of(Found.NOTHING) : service(name, type, rest);
            case "addr" -> rest.isEmpty() ? Optional.of(Found.NOTHING) : address(name, type, rest);
            default -> Optional.empty();
        };
    }

    /** {@code [TAG.]NAME.NAMESPACE}, or {@code _NAME._tcp.NAMESPACE} as RFC 2782 has it. */
    private Optional<Found> service(Name name, int type, List<String> labels)
            throws TimeoutException, InterruptedException {
        String namespace = directory.namespace(labels.getFirst()).orElse(null);
        if (namespace == null || labels.size() > 3) return Optional.empty();
        boolean hasProtocol = labels.size() > 1 && List.of("_tcp", "_udp").contains(labels.get(1));
        if (labels.size() == (hasProtocol ? 2 : 1)) return Optional.of(Found.NOTHING);
        String service = hasProtocol ? labels.get(2).replaceFirst("^_", "") : labels.get(1);
        String tag = labels.size() == 3 && !hasProtocol ? labels.get(2) : null;
        List<ServiceRegistration> passing = directory.instances(namespace, service).stream()
                .filter(ServiceRegistration::isPassing)
                .filter(instance -> tag == null || instance.tags().stream().anyMatch(tag::equalsIgnoreCase))
                .collect(Collectors.toCollection(ArrayList::new));
        if (passing.isEmpty()) return Optional.empty();
        Collections.shuffle(passing);
        List<ServiceRegistration> some = passing.subList(0, Math.min(passing.size(), MOST_INSTANCES));
        return Optional.of(type == Type.SRV ? endpoints(name, some) : addresses(name, type, some));
    }

    private static Found addresses(Name name, int type, List<ServiceRegistration> instances) {
        List<String> hosts =
                instances.stream().map(ServiceRegistration::address).distinct().toList();
        List<InetAddress> literal =
                hosts.stream().flatMap(host -> literal(host).stream()).toList();
        // An alias cannot stand beside other records, so a host name is given only if there is no address.
        Stream<Record> records = literal.isEmpty()
                ? hosts.stream()
                        .flatMap(host -> hostName(host).stream())
                        .limit(1)
                        .map(host -> new CNAMERecord(name, DClass.IN, 0, host))
                : literal.stream().map(address -> record(name, address)).filter(record -> isOfType(record, type));
        return new Found(records.toList(), List.of());
    }

    private static Found endpoints(Name name, List<ServiceRegistration> instances) {
        Set<Record> answers = new LinkedHashSet<>();
        Set<Record> additional = new LinkedHashSet<>();
        for (ServiceRegistration instance : instances) {
            Optional<InetAddress> address = literal(instance.address());
            address.map(Zone::nameOf).or(() -> hostName(instance.address())).ifPresent(target -> {
                answers.add(new SRVRecord(name, DClass.IN, 0, 1, 1, instance.port(), target));
                address.ifPresent(found -> additional.add(record(target, found)));
            });
        }
        return new Found(List.copyOf(answers), List.copyOf(additional));
    }

    /** The target of an SRV record, which spells its address in hex. */
    private static Optional<Found> address(Name name, int type, List<String> labels) {
        if (labels.size() != 1 || !HEX_ADDRESS.matcher(labels.getFirst()).matches()) return Optional.empty();
        try {
            Record record = record(name, InetAddress.getByAddress(HexFormat.of().parseHex(labels.getFirst())));
            return Optional.of(isOfType(record, type) ? new Found(List.of(record), List.of()) : Found.NOTHING);
        } catch (UnknownHostException e) {
            throw new IllegalStateException("the pattern allows only the lengths of addresses", e);
        }
    }

    private static Name nameOf(InetAddress address) {
        return Name.fromConstantString(HexFormat.of().formatHex(address.getAddress()) + ".addr.nomad.");
    }

    private static Record record(Name name, InetAddress address) {
        return address instanceof Inet4Address
                ? new ARecord(name, DClass.IN, 0, address)
                : new AAAARecord(name, DClass.IN, 0, address);
    }

    private static boolean isOfType(Record record, int type) {
        return type == Type.ANY || record.getType() == type;
    }

    private static Optional<InetAddress> literal(String host) {
        try {
            return Optional.of(InetAddress.ofLiteral(host));
        } catch (IllegalArgumentException _) {
            return Optional.empty();
        }
    }

    private static Optional<Name> hostName(String host) {
        try {
            return Optional.of(Name.fromString(host, Name.root));
        } catch (TextParseException _) {
            return Optional.empty();
        }
    }
}
