package dev.caravan.node.dns;

import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import org.xbill.DNS.DClass;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Header;
import org.xbill.DNS.Message;
import org.xbill.DNS.OPTRecord;
import org.xbill.DNS.Opcode;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/** Turns a DNS query into its response. It answers for its zone alone, and never asks another server. */
record Responder(Zone zone) {
    private static final int PLAIN_UDP_BYTES = 512;

    /** The most that crosses common networks in one piece. */
    private static final int EDNS_UDP_BYTES = 1232;

    /** Empty for what is no query, since answering that could start an endless exchange. */
    Optional<byte[]> respond(byte[] packet, boolean overTcp) throws InterruptedException {
        Header asked;
        try {
            asked = new Header(packet);
        } catch (IOException _) {
            return Optional.empty();
        }
        if (asked.getFlag(Flags.QR)) return Optional.empty();
        Message response = new Message(asked.getID());
        response.getHeader().setFlag(Flags.QR);
        response.getHeader().setOpcode(asked.getOpcode());
        if (asked.getFlag(Flags.RD)) response.getHeader().setFlag(Flags.RD);
        Message query;
        try {
            query = new Message(packet);
        } catch (IOException | IllegalArgumentException _) {
            response.getHeader().setRcode(Rcode.FORMERR);
            return Optional.of(response.toWire());
        }
        int code = answer(query, response);
        response.getHeader().setRcode(code & 0xF);
        OPTRecord edns = query.getOPT();
        if (edns != null) response.addRecord(new OPTRecord(EDNS_UDP_BYTES, code >>> 4, 0), Section.ADDITIONAL);
        int datagram =
                edns == null ? PLAIN_UDP_BYTES : Math.clamp(edns.getPayloadSize(), PLAIN_UDP_BYTES, EDNS_UDP_BYTES);
        return Optional.of(response.toWire(overTcp ? Message.MAXLENGTH : datagram));
    }

    /** Fills in the sections, and returns the response code. */
    private int answer(Message query, Message response) throws InterruptedException {
        if (query.getHeader().getOpcode() != Opcode.QUERY) return Rcode.NOTIMP;
        if (query.getSection(Section.QUESTION).size() != 1) return Rcode.FORMERR;
        Record question = query.getQuestion();
        response.addRecord(question, Section.QUESTION);
        if (query.getOPT() != null && query.getOPT().getVersion() > 0) return Rcode.BADVERS;
        boolean isOurs = question.getName().subdomain(Zone.ORIGIN)
                && (question.getDClass() == DClass.IN || question.getDClass() == DClass.ANY);
        if (!isOurs || question.getType() == Type.AXFR || question.getType() == Type.IXFR) return Rcode.REFUSED;
        Optional<Zone.Found> found;
        try {
            found = zone.find(question.getName(), question.getType());
        } catch (TimeoutException _) {
            return Rcode.SERVFAIL;
        }
        response.getHeader().setFlag(Flags.AA);
        Zone.Found records = found.orElse(Zone.Found.NOTHING);
        records.answers().forEach(record -> response.addRecord(record, Section.ANSWER));
        records.additional().forEach(record -> response.addRecord(record, Section.ADDITIONAL));
        if (records.answers().isEmpty()) response.addRecord(Zone.SOA, Section.AUTHORITY);
        return found.isPresent() ? Rcode.NOERROR : Rcode.NXDOMAIN;
    }
}
