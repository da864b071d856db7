package jobstats.node.port;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import jobstats.core.posix.Self;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SocketOwnersTest {
  @ParameterizedTest
  @EnumSource(names = {"INET", "INET6"})
  void aSocketHasItsOwnerUntilItIsClosed(StandardProtocolFamily family)
      throws IOException, InterruptedException {
    try (ServerSocketChannel port =
        ServerSocketChannel.open()
            .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
      InetSocketAddress server = (InetSocketAddress) port.getLocalAddress();
      InetSocketAddress client;
      try (SocketChannel socket = SocketChannel.open(family)) {
        socket.bind(new InetSocketAddress("127.0.1.9", 0)).connect(server);
        client = (InetSocketAddress) socket.getLocalAddress();
        assertThat(new SocketOwners().uid(client, server)).hasValue(Self.uid());
        socket.shutdownOutput();
        assertThat(new SocketOwners().uid(client, server)).hasValue(Self.uid());
      }

      assertThat(new SocketOwners().uid(client, server)).isEmpty();
    }
  }
}
