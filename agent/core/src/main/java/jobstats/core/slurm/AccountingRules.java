package jobstats.core.slurm;

import java.time.Duration;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.core.accounting.JobScope;
import jobstats.core.process.Getent;

/** What slurmdbd lets users ask for. Its own settings say so, and not those of slurm.conf. */
public record AccountingRules(SlurmSettings settings) {
  private static final Pattern SPAN = Pattern.compile("(?:(\\d{1,6})-)?(\\d\\d):(\\d\\d):(\\d\\d)");
  private static final Pattern AGE = Pattern.compile("(\\d{1,5}) (hour|day|month)s?\\*?");
  private static final Set<String> TRUSTED_LEVELS = Set.of("Operator", "Administrator");

  public static AccountingRules ask(Slurm slurm) {
    String printed = slurm.command("sacctmgr", List.of("show", "config")).run();
    // Some of slurm.conf's settings come first, under the same names.
    int own = Math.max(0, printed.indexOf("SlurmDBD configuration"));
    return new AccountingRules(SlurmSettings.parse(printed.substring(own)));
  }

  /** {@code MaxQueryTimeRange}, which binds all but operators. */
  public Optional<Duration> longestSpan() {
    return settings.all("MaxQueryTimeRange").stream()
        .map(SPAN::matcher)
        .filter(Matcher::matches)
        .map(
            span ->
                Duration.ofDays(span.group(1) == null ? 0 : Long.parseLong(span.group(1)))
                    .plusHours(Long.parseLong(span.group(2)))
                    .plusMinutes(Long.parseLong(span.group(3)))
                    .plusSeconds(Long.parseLong(span.group(4))))
        .findFirst();
  }

  /** {@code PurgeJobAfter}: jobs from before this time may be gone. Empty if all are kept. */
  public Optional<ZonedDateTime> purgedBefore(ZonedDateTime now) {
    return purgedBefore("PurgeJobAfter", now);
  }

  /** The same for {@code PurgeEventAfter}, and the records of nodes. */
  public Optional<ZonedDateTime> eventsPurgedBefore(ZonedDateTime now) {
    return purgedBefore("PurgeEventAfter", now);
  }

  private Optional<ZonedDateTime> purgedBefore(String key, ZonedDateTime now) {
    return settings.all(key).stream()
        .map(AGE::matcher)
        .filter(Matcher::matches)
        .map(
            age ->
                now.minus(
                    Long.parseLong(age.group(1)),
                    ChronoUnit.valueOf(age.group(2).toUpperCase(Locale.ROOT) + "S")))
        .findFirst();
  }

  /** Whether sacct shows this user everyone's jobs. It does not say when it leaves some out. */
  public static boolean showsAllJobs(Slurm slurm, long uid) {
    if (uid == 0) {
      return true;
    }
    SlurmSettings settings = ask(slurm).settings();
    return !settings.hidesJobs()
        || settings.all("SlurmUser").stream().anyMatch(user -> user.endsWith("(" + uid + ")"))
        || slurm
            .command(
                "sacctmgr",
                List.of("-n", "-P", "show", "user", "name=" + Getent.name(uid), "format=Admin"))
            .run()
            .lines()
            .anyMatch(TRUSTED_LEVELS::contains);
  }

  /** The accounts, with their sub-accounts, whose jobs sacct shows this user as a coordinator. */
  public static List<String> coordinatedAccounts(Slurm slurm, long uid) {
    return rows(slurm, List.of("user", "name=" + Getent.name(uid), "withcoord"), "Coordinators")
        .stream()
        .flatMap(row -> JobScope.items(row.getFirst()).stream())
        .toList();
  }

  /** The names of the accounts or the like that sacctmgr shows the caller. */
  public static List<String> names(Slurm slurm, String kind, String field) {
    return rows(slurm, List.of(kind), field).stream().map(List::getFirst).toList();
  }

  /** These fields of what {@code sacctmgr show} lists for {@code words}. */
  public static List<List<String>> rows(Slurm slurm, List<String> words, String... fields) {
    List<String> arguments = new ArrayList<>(List.of("-n", "-P", "show"));
    arguments.addAll(words);
    arguments.add("format=" + String.join(",", fields));
    return slurm
        .command("sacctmgr", arguments)
        .run()
        .lines()
        .map(line -> List.of(line.split("\\|", -1)))
        .filter(row -> row.size() == fields.length)
        .toList();
  }
}
