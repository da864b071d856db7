package jobstats.core.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import jobstats.core.fault.Failure;

/** A host list gives a bounded number of names, or a message. */
public final class HostListFuzz {
  private HostListFuzz() {}

  public static void fuzzerTestOneInput(byte[] input) {
    try {
      List<String> hosts = HostList.expand(new String(input, UTF_8));
      assertThat(hosts.size()).isLessThanOrEqualTo(200_000);
      hosts.stream()
          .limit(100)
          .forEach(host -> assertThat(host).startsWith(HostList.shortName(host)));
    } catch (Failure e) {
      assertThat(e.getMessage()).contains("host list");
    }
  }
}
