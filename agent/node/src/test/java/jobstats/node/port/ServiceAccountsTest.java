package jobstats.node.port;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServiceAccountsTest {
  @TempDir Path root;

  @ParameterizedTest
  @CsvSource({
    "0, root, true",
    "110, agent, true",
    "65534, nobody, true",
    "61200, dynamic, true",
    "5001, prometheus, true",
    "5002, watcher, true",
    "5003, numbered, true",
    "5004, alice, false",
    "600, local-user, false",
    "120, directory-user, false",
    "61201, directory-user, false"
  })
  void servicesAreToldFromUsers(long uid, String name, boolean service) throws IOException {
    Files.createDirectories(root.resolve("run/systemd/dynamic-uid/61200"));
    Files.createDirectory(root.resolve("etc"));
    Files.writeString(root.resolve("etc/login.defs"), "SYS_UID_MIN 100\nUID_MIN\t\t 500\n");
    Files.writeString(
        root.resolve("etc/passwd"),
        "agent:x:110:120::/:/bin/false\nlocal-user:x:600:600::/:/bin/false\n");

    assertThat(new ServiceAccounts(root, List.of("watcher", "5003"), _ -> name).has(uid))
        .isEqualTo(service);
  }
}
