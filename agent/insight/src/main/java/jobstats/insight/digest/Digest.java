package jobstats.insight.digest;

import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import jobstats.core.config.Config;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.fault.Printable;
import jobstats.core.file.LockedDirectory;
import jobstats.insight.mail.Letter;
import jobstats.insight.mail.Notice;
import jobstats.insight.notes.Note;
import jobstats.insight.totals.Totals;
import jobstats.insight.usage.AccountManagers;
import jobstats.insight.usage.UsageConfig;
import jobstats.insight.usage.UsageFact;
import jobstats.insight.usage.UsagePeriod;

/** Decides which of a period's mails are due, and sends each once. */
public final class Digest {
  private static final String USER = "user ";
  private static final String ADMINS = "admins";

  /** For so many periods after a mail, the admins are shown whether its user has improved. */
  private static final int FOLLOWED_PERIODS = 4;

  private final DigestConfig config;
  private final UsageConfig usageConfig;
  private final UsagePeriod period;
  private final String cluster;
  private final AccountManagers managers;
  private final DigestUsage usage;

  /** The state remembers it by {@code key}. */
  private record Mail(String key, Totals sums, Supplier<Letter> letter) {}

  public Digest(Config site, String cluster, AccountManagers managers, Instant now) {
    this.config = DigestConfig.of(site);
    this.usageConfig = UsageConfig.of(site);
    this.period =
        new UsagePeriod(
            now.getEpochSecond() - config.days() * 86_400L,
            now.getEpochSecond(),
            ZoneId.systemDefault());
    this.cluster = cluster;
    this.managers = managers;
    this.usage = new DigestUsage(usageConfig, period, config.jobs(), cluster, managers);
  }

  public UsagePeriod period() {
    return period;
  }

  public void add(UsageFact fact) {
    usage.add(fact);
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
    DigestLetters letters = new DigestLetters(config, cluster, advice);
    List<Mail> mails = new ArrayList<>();
    usage.byUser.forEach(
        (user, tally) -> {
          if (config.isTooMuch(tally.total()) && !config.exceptUsers().contains(user)) {
            mails.add(new Mail(USER + user, tally.total(), () -> letters.toUser(user, tally)));
          }
        });
    usage.byAccount.forEach(
        (account, tally) -> {
          for (String manager : managers.byAccount().getOrDefault(account, Set.of())) {
            if (!config.exceptUsers().contains(manager)) {
              String key = "manager " + manager + " of " + account;
              mails.add(
                  new Mail(key, tally.total(), () -> letters.toManager(manager, account, tally)));
            }
          }
        });
    mails.removeIf(mail -> !isDue(state, mail.key()));
    if (!config.admins().isEmpty() && isDue(state, ADMINS)) {
      toAdmins(state, mails.stream().map(Mail::key).collect(Collectors.toSet()))
          .ifPresent(mails::add);
    }
    return mails;
  }

  /** Empty if no user is told now, or was told lately. */
  private Optional<Mail> toAdmins(DigestState state, Set<String> toldNow) {
    SortedSet<String> keys = new TreeSet<>(toldNow);
    keys.addAll(
        state.toldAfter(period.until() - FOLLOWED_PERIODS * (period.until() - period.from())));
    keys.removeIf(key -> !key.startsWith(USER));
    if (keys.isEmpty()) {
      return Optional.empty();
    }
    ImprovementTable table = new ImprovementTable(usageConfig, period);
    for (String key : keys) {
      String user = key.substring(USER.length());
      table.add(user, toldNow.contains(key), usage.totalOf(user), state.of(key));
    }
    Notice notice = Notice.to(config.admins(), "The digest of " + cluster + ", " + period.words());
    return Optional.of(
        new Mail(ADMINS, new Totals(), () -> new Letter(notice, Optional.of(table.text()))));
  }

  /** Counts calendar days, so that a timer that comes a minute early skips no week. */
  private boolean isDue(DigestState state, String key) {
    LocalDate today = period.day(period.until());
    return state
        .of(key)
        .filter(told -> today.isBefore(period.day(told.time()).plusDays(config.days())))
        .isEmpty();
  }
}
