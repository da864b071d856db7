package jobstats.web.bundle;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;

/**
 * A time as a bundle's files spell it.
 *
 * @param utc whether its zone is known, as it is only of this project's bundles
 */
public record BundleTime(String text, boolean utc) {
  private static final DateTimeFormatter STORED =
      DateTimeFormatter.ofPattern("yyyy/MM/dd HH:mm:ss.SSSSSS", Locale.ROOT)
          .withZone(ZoneOffset.UTC);
  private static final DateTimeFormatter SHOWN =
      DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss", Locale.ROOT);

  public static BundleTime of(Instant time) {
    return new BundleTime(STORED.format(time), true);
  }

  /** With its zone: on the site's clock as a job's page has it, and then in UTC if that differs. */
  public List<String> readings(ZoneId site) {
    try {
      if (utc) {
        Instant time = STORED.parse(text, Instant::from);
        String plain = SHOWN.format(time.atZone(ZoneOffset.UTC)) + " UTC";
        return site.getRules().getOffset(time).equals(ZoneOffset.UTC)
            ? List.of(plain)
            : List.of(SHOWN.format(time.atZone(site)) + " " + site.getId(), plain);
      }
    } catch (DateTimeException _) {
      // An upload's text is anyone's, and is shown as it is.
    }
    return text.isEmpty()
        ? List.of("unknown")
        : List.of(text.replaceFirst("\\.\\d+$", ""), "zone unknown");
  }
}
