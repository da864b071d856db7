package jobstats.core.sql;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;

/** What an option file asks of TLS, in the words of MySQL's {@code ssl-mode}. */
enum TlsMode {
  DISABLED("disable"),
  PREFERRED("trust"),
  REQUIRED("trust"),
  VERIFY_CA("verify-ca"),
  VERIFY_IDENTITY("verify-full");

  private static final Set<String> OFF = Set.of("false", "off", "0");

  private final String driverName;

  TlsMode(String driverName) {
    this.driverName = driverName;
  }

  /** From {@code ssl-mode}, else from MariaDB's options. */
  static TlsMode of(Map<String, String> options, Path file) {
    String named = options.get("ssl-mode");
    if (named != null) {
      return Stream.of(values())
          .filter(mode -> mode.name().equalsIgnoreCase(named.replace('-', '_')))
          .findFirst()
          .orElseThrow(
              () ->
                  new Failure(
                      file
                          + ": ssl-mode is "
                          + Printable.quoted(named)
                          + ", not one of "
                          + List.of(values())));
    }
    boolean verified = isOn(options, "ssl-verify-server-cert", false);
    boolean authority = options.containsKey("ssl-ca");
    if (!isOn(options, "ssl", verified || authority)) {
      return DISABLED;
    }
    return verified ? VERIFY_IDENTITY : authority ? VERIFY_CA : REQUIRED;
  }

  String driverName() {
    return driverName;
  }

  private static boolean isOn(Map<String, String> options, String name, boolean fallback) {
    return !OFF.contains(
        options.getOrDefault(name, Boolean.toString(fallback)).toLowerCase(Locale.ROOT));
  }
}
