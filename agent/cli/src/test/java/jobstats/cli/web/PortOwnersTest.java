package jobstats.cli.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PortOwnersTest {
  @Test
  void findsTheSocketThatTheKernelWouldChoose(@TempDir Path tables) throws IOException {
    Files.writeString(
        tables.resolve("tcp"),
        """
          sl  local_address rem_address   st tx_queue rx_queue tr tm->when retrnsmt   uid  timeout inode
           0: 0100007F:212A 00000000:0000 0A 00000000:00000000 00:00000000 00000000     0        0 1
           1: 0100007F:212B 0100007F:212A 01 00000000:00000000 00:00000000 00000000  1001        0 2
        """);
    Files.writeString(
        tables.resolve("tcp6"),
        """
          sl  local_address remote_address st tx_queue rx_queue tr tm->when retrnsmt   uid  timeout inode
           0: 00000000000000000000000000000000:212A 0:0000 0A 0:0 00:0 0  1002 0 3
           1: 0000000000000000FFFF00000100007F:212C 0:0000 0A 0:0 00:0 0  1003 0 4
        """);
    PortOwners owners = new PortOwners(tables);

    assertThat(owners.of(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 8490)))
        .containsExactly(0L);
    assertThat(owners.of(new InetSocketAddress(InetAddress.ofLiteral("::1"), 8490)))
        .containsExactly(1002L);
    assertThat(owners.of(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 8491)))
        .isEmpty();
    assertThat(owners.of(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 8492)))
        .containsExactly(1003L);
  }
}
