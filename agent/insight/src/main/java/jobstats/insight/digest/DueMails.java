package jobstats.insight.digest;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import jobstats.core.fault.Log;
import jobstats.core.fault.Printable;
import jobstats.insight.mail.Letter;
import jobstats.insight.mail.Notice;
import jobstats.insight.totals.Totals;
import jobstats.insight.usage.UsageConfig;
import jobstats.insight.usage.UsageFact;
import jobstats.insight.usage.UsagePeriod;
import jobstats.insight.usage.UsageTally;

/** Decides who gets a mail in one run. */
record DueMails(
    DigestConfig config,
    UsageConfig usageConfig,
    String cluster,
    DigestState state,
    DigestSchedule schedule,
    DigestUsage usage) {
  private static final String ADMINS = "admins";

  /** For so many periods after a mail, the admins are shown whether its user has improved. */
  private static final int FOLLOWED_PERIODS = 4;

  /** The state remembers it by {@code key}. */
  record Mail(String key, UsagePeriod period, Totals sums, Supplier<Letter> letter) {}

  List<Mail> all(DigestSource source, Log log) {
    SortedMap<Recipient, UsageTally> due = usage.tallies();
    due.entrySet().removeIf(entry -> !isTold(entry.getKey(), entry.getValue()));
    Set<Recipient> unreachable = new LinkedHashSet<>(due.keySet());
    unreachable.removeIf(recipient -> config.addressOf(recipient.name()).isPresent());
    for (Recipient recipient : unreachable) {
      due.remove(recipient);
      if (isOpen(recipient.key())) {
        log.info(
            Printable.of(recipient.key())
                + " has no name to send mail to. Add its UID to digest.addresses.");
      }
    }
    due.keySet().removeIf(recipient -> !isOpen(recipient.key()));

    DigestLetters letters = new DigestLetters(config, cluster, source.describe(worstJobs(due)));
    List<Mail> mails = new ArrayList<>();
    due.forEach(
        (recipient, tally) -> {
          List<String> remarks = schedule.remarksOf(recipient.key());
          mails.add(
              new Mail(
                  recipient.key(),
                  tally.question().period(),
                  tally.total(),
                  () -> letters.to(recipient, tally, usage.worstOf(recipient), remarks)));
        });
    if (!config.admins().isEmpty() && isOpen(ADMINS)) {
      toAdmins(due.keySet(), unreachable).ifPresent(mails::add);
    }
    return mails;
  }

  private boolean isOpen(String key) {
    return schedule.startsRound() || state.owed().containsKey(key);
  }

  /** A user who is owed a mail has passed a threshold already, in a part of the period. */
  private boolean isTold(Recipient recipient, UsageTally tally) {
    long days =
        state.owed().containsKey(recipient.key())
            ? config.days()
            : DigestSchedule.daysOf(tally.question().period());
    return !config.exceptUsers().contains(recipient.name())
        && (recipient.isManager() || config.isTooMuch(tally.total(), days));
  }

  private List<UsageFact> worstJobs(Map<Recipient, UsageTally> due) {
    return due.keySet().stream()
        .flatMap(recipient -> usage.worstOf(recipient).stream())
        .map(WorstWorkloads.Entry::worst)
        .toList();
  }

  /** Empty if no user wastes too much now, or was told lately. */
  private Optional<Mail> toAdmins(Set<Recipient> due, Set<Recipient> unreachable) {
    UsagePeriod period = schedule.period();
    Set<Recipient> users = new TreeSet<>(Comparator.comparing(Recipient::name));
    Stream.concat(due.stream(), unreachable.stream())
        .filter(recipient -> !recipient.isManager())
        .forEach(users::add);
    state
        .toldAfter(period.until() - FOLLOWED_PERIODS * (config.days() * DigestSchedule.DAY))
        .forEach(key -> Recipient.userOf(key).ifPresent(users::add));
    if (users.isEmpty()) {
      return Optional.empty();
    }
    ImprovementTable table = new ImprovementTable(usageConfig, period);
    for (Recipient user : users) {
      Optional<DigestState.Told> last = state.of(user.key());
      // An earlier run of this round has told them.
      boolean sent = last.filter(told -> told.time() == period.until()).isPresent();
      table.add(
          user.name(),
          unreachable.contains(user) ? "no address" : sent || due.contains(user) ? "yes" : "no",
          usage.totalOf(user),
          schedule.periodOf(user.key()),
          sent ? last.flatMap(DigestState.Told::before) : last);
    }
    Notice notice = Notice.to(config.admins(), "The digest of " + cluster + ", " + period.words());
    String text = table.text() + DigestLetters.paragraphs(schedule.remarks());
    return Optional.of(
        new Mail(ADMINS, period, new Totals(), () -> new Letter(notice, Optional.of(text))));
  }
}
