package jobstats.core.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import jobstats.core.fault.Failure;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServerConfigTest {
  @TempDir Path directory;

  private ServerConfig read(String server) throws IOException {
    return ServerConfig.of(
        Config.load(
            Optional.of(
                Files.writeString(
                    directory.resolve("config.yaml"),
                    "database: {option_file: /db.cnf}\nserver: " + server + "\n"))));
  }

  @Test
  void byDefaultItIsOnLoopbackAndTrustsNobody() throws IOException {
    ServerConfig config = read("");
    assertThat(config.url()).hasToString("http://127.0.0.1:8490");
    assertThat(config.proxy()).isEmpty();
    assertThat(config.uploads()).isEmpty();
    assertThat(config.managers()).isEmpty();
    assertThat(config.database().optionFile()).isEqualTo(Path.of("/db.cnf"));
  }

  @Test
  void whatWouldSendCredentialsInTheClearIsRefused() {
    Map.of(
            "{listen: '0.0.0.0:8490'}", "needs TLS",
            "{url: 'http://cluster.example'}", "must be an https address",
            "{listen: '0.0.0.0:8490', tls: {cert_file: a, key_file: b}}", "server.url is missing",
            "{url: 'http://localhost:8490', tls: {cert_file: a, key_file: b}}",
                "as server.tls is set",
            "{proxy: {user_header: X-User}}", "server.proxy.secret_file is missing",
            "{listen: 8490}", "a host and a port")
        .forEach(
            (server, words) ->
                assertThatThrownBy(() -> read(server))
                    .isInstanceOf(Failure.class)
                    .hasMessageContaining(words));
  }
}
