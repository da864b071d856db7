package jobstats.insight.digest;

import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import jobstats.core.config.Config;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.fault.Printable;
import jobstats.core.file.LockedDirectory;
import jobstats.insight.digest.DueMails.Mail;
import jobstats.insight.mail.Letter;
import jobstats.insight.usage.AccountManagers;
import jobstats.insight.usage.UsageConfig;

/** Sends each mail of a period once. */
public final class Digest {
  private final DigestConfig config;
  private final UsageConfig usageConfig;
  private final String cluster;
  private final AccountManagers managers;
  private final DigestSource source;
  private final Log log;

  public Digest(
      Config site, String cluster, AccountManagers managers, DigestSource source, Log log) {
    this.config = DigestConfig.of(site);
    this.usageConfig = UsageConfig.of(site);
    this.cluster = cluster;
    this.managers = managers;
    this.source = source;
    this.log = log;
  }

  /** Gives {@code sink} the mails that are due, and changes nothing. */
  public void preview(Instant now, Consumer<Letter> sink) {
    due(now)
        .ifPresent(due -> due.all(source, log).forEach(mail -> sink.accept(mail.letter().get())));
  }

  /** Returns whether all went out. A mail that did not is tried again at the next run. */
  public boolean send(Instant now, Consumer<Letter> sendmail) {
    List<String> failed = new ArrayList<>();
    Runnable work = () -> due(now).ifPresent(due -> failed.addAll(send(due, sendmail)));
    if (!LockedDirectory.run(Path.of(stateFile() + ".lock"), "digest.state_dir", work)) {
      log.info("another digest is being sent, so this one does nothing.");
    }
    return failed.isEmpty();
  }

  /** Returns the keys of those that failed. */
  private List<String> send(DueMails due, Consumer<Letter> sendmail) {
    List<Mail> mails = due.all(source, log);
    DigestSchedule schedule = due.schedule();
    // If this fails, no mail goes out that the next run would send again.
    due.state()
        .begin(
            schedule.round(due.usage().latestStart()),
            mails.stream().map(Mail::key).collect(Collectors.toMap(key -> key, schedule::startOf)));
    List<String> failed = new ArrayList<>();
    for (Mail mail : mails) {
      try {
        sendmail.accept(mail.letter().get());
      } catch (Failure e) {
        log.warn(
            "the mail for " + Printable.of(mail.key()) + " did not go out: " + Failure.reason(e));
        failed.add(mail.key());
        continue;
      }
      due.state().record(mail.key(), mail.period(), mail.sums());
    }
    return failed;
  }

  /** Empty if the state is to stay as it is. */
  private Optional<DueMails> due(Instant now) {
    DigestState state = new DigestState(stateFile(), config.days());
    DigestSchedule schedule =
        new DigestSchedule(
            state,
            config.days(),
            now.getEpochSecond(),
            ZoneId.systemDefault(),
            source::hasJobStartedIn);
    if (!schedule.hasWork()) {
      log.info("no mail is due before " + schedule.dueDay() + ".");
      return Optional.empty();
    }
    DigestUsage usage = new DigestUsage(usageConfig, schedule, config.jobs(), cluster, managers);
    source.read(schedule.whole(), usage::add);
    // The clock may be from before the cluster's first job.
    if (schedule.isBehindState() && usage.tallies().isEmpty()) {
      log.warn("the last digest lies in the future, and no job ran lately. Check the clock.");
      return Optional.empty();
    }
    schedule.remarks().forEach(log::warn);
    return Optional.of(new DueMails(config, usageConfig, cluster, state, schedule, usage));
  }

  private Path stateFile() {
    return config.stateDir().resolve(cluster + ".json");
  }
}
