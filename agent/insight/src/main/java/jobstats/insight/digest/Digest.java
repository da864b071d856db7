package jobstats.insight.digest;

import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.config.Config;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.fault.Printable;
import jobstats.core.file.LockedDirectory;
import jobstats.core.text.Figures;
import jobstats.core.text.TextTable;
import jobstats.insight.mail.Letter;
import jobstats.insight.mail.Notice;
import jobstats.insight.notes.Note;
import jobstats.insight.table.Column;
import jobstats.insight.totals.Summand;
import jobstats.insight.totals.Totals;
import jobstats.insight.usage.AccountManagers;
import jobstats.insight.usage.UsageConfig;
import jobstats.insight.usage.UsageFact;
import jobstats.insight.usage.UsageKey;
import jobstats.insight.usage.UsagePeriod;
import jobstats.insight.usage.UsageQuestion;
import jobstats.insight.usage.UsageReport;
import jobstats.insight.usage.UsageTally;

/**
 * One period's mails: to each user who wasted too much, each account's managers, and the admins.
 */
public final class Digest {
  private static final String USER = "user ";
  private static final String ADMINS = "admins";

  private final DigestConfig config;
  private final UsageConfig usage;
  private final UsagePeriod period;
  private final String cluster;
  private final AccountManagers managers;
  private final Map<String, List<String>> managedAbove = new HashMap<>();
  private final SortedMap<String, UsageTally> users = new TreeMap<>();
  private final SortedMap<String, UsageTally> accounts = new TreeMap<>();

  /** {@code key} is what it is remembered by. */
  private record Mail(String key, Totals sums, Supplier<Letter> letter) {}

  public Digest(Config site, String cluster, AccountManagers managers, Instant now) {
    this.config = DigestConfig.of(site);
    this.usage = UsageConfig.of(site);
    this.period =
        new UsagePeriod(
            now.getEpochSecond() - config.days() * 86_400L,
            now.getEpochSecond(),
            ZoneId.systemDefault());
    this.cluster = cluster;
    this.managers = managers;
    for (String account : managers.byAccount().keySet()) {
      managers
          .family(account, cluster)
          .forEach(
              member -> managedAbove.computeIfAbsent(member, _ -> new ArrayList<>()).add(account));
    }
  }

  public UsagePeriod period() {
    return period;
  }

  public void add(UsageFact fact) {
    List<UsageKey> byUser = List.of(UsageKey.USER);
    users
        .computeIfAbsent(
            fact.groups().user(),
            _ ->
                new UsageTally(
                    new UsageQuestion(period, List.of(byUser), config.jobs(), false), usage))
        .add(fact);
    for (String account : managedAbove.getOrDefault(fact.groups().account(), List.of())) {
      accounts
          .computeIfAbsent(
              account, _ -> new UsageTally(UsageQuestion.report(period, byUser, true), usage))
          .add(fact);
    }
  }

  /** Gives {@code sink} the mails that are due, and changes nothing. {@code advice} is of a job. */
  public void preview(Function<UsageFact, List<Note>> advice, Consumer<Letter> sink) {
    due(new DigestState(stateFile()), advice).forEach(mail -> sink.accept(mail.letter().get()));
  }

  /** Returns whether all went out. A mail that did not is tried again at the next run. */
  public boolean send(Function<UsageFact, List<Note>> advice, Consumer<Letter> sendmail, Log log) {
    List<String> failed = new ArrayList<>();
    Runnable work =
        () -> {
          DigestState state = new DigestState(stateFile());
          // If this fails, no mail goes out that the next run would send again.
          state.write();
          for (Mail mail : due(state, advice)) {
            try {
              sendmail.accept(mail.letter().get());
            } catch (Failure e) {
              log.warn(
                  "the mail for "
                      + Printable.of(mail.key())
                      + " did not go out: "
                      + Failure.reason(e));
              failed.add(mail.key());
              continue;
            }
            state.record(mail.key(), period.until(), mail.sums());
          }
        };
    if (!LockedDirectory.run(Path.of(stateFile() + ".lock"), "digest.state_dir", work)) {
      log.info("another digest is being sent, so this one does nothing.");
    }
    return failed.isEmpty();
  }

  private Path stateFile() {
    return config.stateDir().resolve(cluster + ".json");
  }

  private List<Mail> due(DigestState state, Function<UsageFact, List<Note>> advice) {
    List<Mail> mails = new ArrayList<>();
    users.forEach(
        (user, tally) -> {
          if (config.isTooMuch(tally.total()) && !config.exceptUsers().contains(user)) {
            mails.add(
                new Mail(
                    USER + user,
                    tally.total(),
                    () ->
                        letter(
                            config.forUsers(),
                            user,
                            "",
                            tally,
                            worstJobs(tally, advice),
                            Optional.empty())));
          }
        });
    mails.removeIf(mail -> !isDue(state, mail.key()));
    TextTable progress = progress(state, mails.stream().map(Mail::key).collect(Collectors.toSet()));
    accounts.forEach(
        (account, tally) -> {
          for (String manager : managers.byAccount().getOrDefault(account, Set.of())) {
            String key = "manager " + manager + " of " + account;
            if (isDue(state, key) && !config.exceptUsers().contains(manager)) {
              UsageReport report =
                  new UsageReport(
                      UsageReport.subject(cluster, List.of(), List.of(account), List.of()),
                      tally,
                      Optional.empty());
              mails.add(
                  new Mail(
                      key,
                      tally.total(),
                      () ->
                          letter(
                              config.forManagers(),
                              manager,
                              account,
                              tally,
                              members(tally),
                              Optional.of(report))));
            }
          }
        });
    if (progress.lines().count() > 1 && !config.admins().isEmpty() && isDue(state, ADMINS)) {
      String text =
          "Hours wasted from "
              + period.words()
              + ", by the users who are told now or were told lately:\n\n"
              + progress
              + "\n";
      mails.add(
          new Mail(
              ADMINS,
              new Totals(),
              () ->
                  new Letter(
                      Notice.to(
                          config.admins(), "The digest of " + cluster + ", " + period.words()),
                      Optional.of(text))));
    }
    return mails;
  }

  /** By the calendar, so that a timer that comes a minute early skips no week. */
  private boolean isDue(DigestState state, String key) {
    return state
        .of(key)
        .map(
            told ->
                !period
                    .day(period.until())
                    .isBefore(period.day(told.time()).plusDays(config.days())))
        .orElse(true);
  }

  private TextTable progress(DigestState state, Set<String> toldNow) {
    NavigableSet<String> keys = new TreeSet<>(toldNow);
    long lately = period.until() - 4 * (period.until() - period.from());
    state.keys().stream()
        .filter(key -> key.startsWith(USER) && state.of(key).orElseThrow().time() > lately)
        .forEach(keys::add);
    TextTable table =
        new TextTable("llrrlrrl")
            .add(
                "User",
                "Told now",
                "Core-h",
                "GPU-h",
                "Told before",
                "Core-h",
                "GPU-h",
                "Improved");
    for (String key : keys) {
      String user = key.substring(USER.length());
      Totals now =
          Optional.ofNullable(users.get(user)).map(UsageTally::total).orElseGet(Totals::new);
      Optional<DigestState.Told> before = state.of(key);
      table.add(
          user,
          toldNow.contains(key) ? "yes" : "no",
          Figures.amount(now.get(Summand.WASTED_CORE_HOURS)),
          Figures.amount(now.get(Summand.WASTED_GPU_HOURS)),
          before
              .map(
                  told ->
                      period.day(told.time()) + " (" + Figures.count(told.mails(), "mail") + ")")
              .orElse("never"),
          before.map(told -> Figures.amount(told.coreHours())).orElse("-"),
          before.map(told -> Figures.amount(told.gpuHours())).orElse("-"),
          before.map(told -> verdict(now, told)).orElse("-"));
    }
    return table;
  }

  /** A fall of under a tenth is no change of habit. */
  private String verdict(Totals now, DigestState.Told before) {
    if (now.cores().held() == 0 || now.cores().wasted().isEmpty()) {
      return now.cores().held() == 0 ? "ran nothing" : "not measured";
    }
    return usage.waste(now) < 0.9 * (before.coreHours() + usage.gpuWeight() * before.gpuHours())
        ? "yes"
        : "no";
  }

  private Letter letter(
      DigestText words,
      String user,
      String account,
      UsageTally tally,
      String details,
      Optional<UsageReport> report) {
    Map<String, String> values =
        new HashMap<>(
            Map.of(
                "user",
                Printable.of(user),
                "account",
                Printable.of(account),
                "cluster",
                cluster,
                "period",
                period.words()));
    values.putAll(tally.totalTexts());
    Notice notice = Notice.to(config.addressOf(user), DigestText.filled(words.subject(), values));
    String greeting = DigestText.filled(words.text(), values);
    values.put("details", details);
    return new Letter(
        notice,
        Optional.of(DigestText.filled(words.text(), values) + "\n"),
        report.map(page -> page.html(greeting)));
  }

  private static String worstJobs(UsageTally tally, Function<UsageFact, List<Note>> advice) {
    StringBuilder text = new StringBuilder();
    for (UsageFact job : tally.worst()) {
      text.append(
          "Job %s (%s) wasted %s core-hours and %s GPU-hours. See: jobstats %s\n"
              .formatted(
                  job.label(),
                  Printable.excerpt(job.name(), 60),
                  Figures.amount(job.sums().get(Summand.WASTED_CORE_HOURS)),
                  Figures.amount(job.sums().get(Summand.WASTED_GPU_HOURS)),
                  job.label()));
      for (Note note : advice.apply(job)) {
        text.append("  * ").append(Printable.of(note.message())).append('\n');
        note.paste().forEach(line -> text.append("      ").append(Printable.of(line)).append('\n'));
      }
      text.append('\n');
    }
    return text.toString().stripTrailing() + "\n";
  }

  private static String members(UsageTally tally) {
    List<Column<Totals>> columns = tally.shownFigures();
    TextTable table = new TextTable("l" + "r".repeat(columns.size()));
    table.add(
        Stream.concat(Stream.of("User"), columns.stream().map(Column::pageHeading))
            .toArray(String[]::new));
    tally
        .ranked()
        .forEach(
            line ->
                table.add(
                    Stream.concat(
                            line.keys().stream(),
                            columns.stream().map(column -> column.forPage(line.sums())))
                        .toArray(String[]::new)));
    return table
        + "\n"
        + tally.savings().stream()
            .map(saving -> "\n* " + saving.words() + "\n  " + saving.waste().remedy + "\n")
            .collect(Collectors.joining());
  }
}
