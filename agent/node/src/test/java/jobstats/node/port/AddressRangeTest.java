package jobstats.node.port;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AddressRangeTest {
  @ParameterizedTest
  @CsvSource({
    "10.1.0.0/16, 10.1.255.3, true",
    "10.1.0.0/16, 10.2.0.0, false",
    "10.1.2.3, 10.1.2.3, true",
    "10.1.2.3, 10.1.2.2, false",
    "0.0.0.0/0, 200.1.1.1, true",
    "0.0.0.0/0, ::1, false",
    "fd00::/8, fd12::5, true"
  })
  void holdsTheAddressesOfItsNetwork(String range, String address, boolean inside) {
    assertThat(AddressRange.parse(range).orElseThrow().contains(InetAddress.ofLiteral(address)))
        .isEqualTo(inside);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"10.1", "10.1.0.0/33", "10.1.0.300", "host/24", "http://host", "host:9090", "*"})
  void refusesWhatIsNoHostOrNetwork(String text) {
    assertThatThrownBy(() -> AllowedHosts.parse("mon1.example.org," + text))
        .hasMessageContaining("is no host");
  }

  @Property(seed = "25", tries = 200)
  void onlyTheLeadingBitsCount(
      @ForAll int address,
      @ForAll @IntRange(max = 32) int bits,
      @ForAll @IntRange(max = 31) int flipped)
      throws UnknownHostException {
    InetAddress other =
        InetAddress.getByAddress(
            ByteBuffer.allocate(4).putInt(address ^ (1 << (31 - flipped))).array());
    InetAddress start = InetAddress.getByAddress(ByteBuffer.allocate(4).putInt(address).array());

    assertThat(
            AddressRange.parse(start.getHostAddress() + "/" + bits).orElseThrow().contains(other))
        .isEqualTo(flipped >= bits);
  }
}
