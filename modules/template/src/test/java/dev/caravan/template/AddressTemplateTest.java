package dev.caravan.template;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.text.Cidr;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AddressTemplateTest {
    private final AddressTemplate machine = new AddressTemplate(List.of(
            address("lo", "127.0.0.1/8"),
            address("docker0", "172.17.0.1/16"),
            address("eth0", "fe80::1/64"),
            address("eth0", "10.1.2.3/24"),
            address("wan", "2a00:0:0:1::5/64")));

    @ParameterizedTest
    @CsvSource(delimiter = '⇒', textBlock = """
            GetPrivateIPs                                                          ⇒ 10.1.2.3 172.17.0.1
            GetPublicIP                                                            ⇒ 2a00:0:0:1::5
            GetInterfaceIP "^eth"                                                  ⇒ 10.1.2.3
            GetPrivateInterfaces | include "network" "172.16.0.0/12" | attr "name" ⇒ docker0
            GetAllInterfaces | exclude "type" "IPv6" | sort "-address" | offset 1 | limit 1 | attr "netmask" ⇒ 255.0.0.0
            GetDefaultInterfaces | include "rfc" "1918" | math "network" "-2" | join "string" "," ⇒ 10.1.2.254/24
            GetAllInterfaces | unique "name" | join "name" ","                     ⇒ lo,docker0,eth0,wan
            """)
    void addressesAreChosenAsAsked(String pipeline, String expected) {
        assertThat(machine.render("{{ " + pipeline + " }}")).isEqualTo(expected);
    }

    @Test
    void thisMachineHasALoopbackAddress() {
        String text = "{{ sockaddr `GetAllInterfaces | include \"flags\" \"loopback\" | join \"address\" \" \"` }}";
        assertThat(Template.builder().parse(text).render(null)).contains("127.0.0.1");
    }

    private static InterfaceAddress address(String name, String prefix) {
        return new InterfaceAddress(name, List.of("up"), name.equals("eth0"), Cidr.parse(prefix));
    }
}
