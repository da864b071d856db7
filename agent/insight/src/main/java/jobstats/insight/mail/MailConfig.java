package jobstats.insight.mail;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import jobstats.core.config.Config;
import jobstats.core.config.ConfigFile;
import jobstats.core.config.Setting;
import jobstats.core.config.YamlFile;
import jobstats.core.fault.Failure;

/**
 * The {@code mail} section.
 *
 * @param sendmail the program and its first arguments
 * @param summaryWait how long a mail waits for its job's summary
 * @param retryFor how long a mail that sendmail does not take is kept
 */
public record MailConfig(
    List<String> sendmail,
    Optional<String> from,
    Optional<String> domain,
    Duration timeout,
    Duration summaryWait,
    Duration retryFor) {
  private static final List<String> SENDMAIL = List.of("/usr/sbin/sendmail");
  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final Duration RETRY_FOR = Duration.ofHours(4);

  public static MailConfig of(Config config) {
    return of(
        config
            .root()
            .get("mail")
            .withKeys("sendmail", "from", "domain", "timeout", "wait", "retry_for"),
        config.prometheus().settle().plusSeconds(10));
  }

  private static MailConfig of(Setting section, Duration usualWait) {
    String address = "([ -~&&[^<>]]{1,100}<[!-~&&[^<>]]{1,254}>|[!-~&&[^<>]]{1,254})";
    return new MailConfig(
        command(section.get("sendmail")),
        matching(
            section.get("from"), address, "an address in ASCII, such as Slurm <slurm@example.org>"),
        matching(section.get("domain"), "[A-Za-z0-9.-]{1,200}", "a domain, such as example.org"),
        section.get("timeout").positiveDuration(TIMEOUT),
        section.get("wait").duration(usualWait),
        section.get("retry_for").duration(RETRY_FOR));
  }

  /** What can be saved of a configuration that does not load, so that mail still goes out. */
  public static MailConfig salvaged(Optional<Path> file) {
    List<String> sendmail = SENDMAIL;
    try {
      Setting section =
          file.map(path -> YamlFile.readSection(path, "mail"))
              .orElseGet(() -> ConfigFile.read(file));
      sendmail = command(section.get("sendmail"));
      return of(section, Duration.ZERO);
    } catch (Failure _) {
      return new MailConfig(
          sendmail, Optional.empty(), Optional.empty(), TIMEOUT, Duration.ZERO, RETRY_FOR);
    }
  }

  /** A bare user's name gets the site's domain, if there is one. */
  public String qualified(String address) {
    return address.contains("@") ? address : address + domain.map(name -> "@" + name).orElse("");
  }

  /** Root, unless the setting is written. */
  public static List<String> admins(Setting setting) {
    return setting.isWritten()
        ? setting.items().stream().map(MailConfig::address).toList()
        : List.of("root");
  }

  public static String address(Setting setting) {
    if (!Notice.isAddress(setting.text().strip())) {
      throw setting.expected("a user's name or a mail address");
    }
    return setting.text().strip();
  }

  private static List<String> command(Setting setting) {
    List<Setting> words = setting.items();
    return words.isEmpty()
        ? SENDMAIL
        : Stream.concat(
                Stream.of(words.getFirst().file().toString()),
                words.stream().skip(1).map(Setting::text))
            .toList();
  }

  private static Optional<String> matching(Setting setting, String form, String expected) {
    Optional<String> text = setting.ifSet(Setting::text).map(String::strip);
    if (text.isPresent() && !text.get().matches(form)) {
      throw setting.expected(expected);
    }
    return text;
  }
}
