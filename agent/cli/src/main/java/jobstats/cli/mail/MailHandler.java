package jobstats.cli.mail;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import jobstats.core.config.Config;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.fault.Printable;
import jobstats.epilog.SpoolEntry;
import jobstats.epilog.SpoolHandler;
import jobstats.insight.mail.Letter;
import jobstats.insight.mail.MailConfig;
import jobstats.insight.mail.Notice;
import org.jspecify.annotations.Nullable;

/** Sends spooled mail. It shares the worker with the summaries, so it works in short turns. */
public final class MailHandler implements SpoolHandler {
  private static final Duration TURN = Duration.ofSeconds(1);
  private static final Duration FIRST_LOOK = Duration.ofSeconds(1);
  private static final Duration LEAST_PAUSE = Duration.ofSeconds(3);
  private static final Duration LONGEST_LOOK_PAUSE = Duration.ofSeconds(15);
  private static final Duration LONGEST_SEND_PAUSE = Duration.ofMinutes(5);
  private static final int BATCH = 1000;

  private final Supplier<MailConfig> settings;
  private final ReportSource reports;
  private final InstantSource clock;
  private final Log log;
  private final Map<SpoolEntry, Notice> waiting = new LinkedHashMap<>();
  private final Map<SpoolEntry, Outgoing> outbox = new HashMap<>();
  private @Nullable MailConfig config;
  private Instant lastLook = Instant.EPOCH;
  private Instant restUntil = Instant.EPOCH;

  private record Outgoing(Letter letter, Instant due) {}

  MailHandler(Supplier<MailConfig> settings, ReportSource reports, InstantSource clock, Log log) {
    this.settings = settings;
    this.reports = reports;
    this.clock = clock;
    this.log = log;
  }

  /** A fault in the mail section must stop neither mail nor summaries. */
  public static MailHandler of(Config config, InstantSource clock, Log log) {
    Supplier<MailConfig> settings =
        () -> {
          try {
            return MailConfig.of(config);
          } catch (Failure e) {
            log.warn(Failure.reason(e));
            return MailConfig.salvaged(config.file());
          }
        };
    return new MailHandler(settings, new SacctReports(config, clock, log), clock, log);
  }

  @Override
  public String kind() {
    return Notice.KIND;
  }

  @Override
  public List<SpoolEntry> attempt(List<SpoolEntry> entries) {
    if (config == null) {
      config = settings.get();
    }
    entries.stream().filter(entry -> !outbox.containsKey(entry)).forEach(this::admit);
    Instant began = clock.instant();
    if (began.isBefore(restUntil)) {
      return List.of();
    }
    look(config, began);
    List<SpoolEntry> over = send(config, entries);
    // A sendmail or sacct that hangs gets a fifth of the worker's time at most.
    Duration spent = Duration.between(began, clock.instant());
    if (spent.compareTo(LEAST_PAUSE) > 0) {
      restUntil = clock.instant().plus(spent.multipliedBy(4));
    }
    return over;
  }

  private void admit(SpoolEntry entry) {
    Notice notice = Notice.of(entry.task());
    if (notice.job().isPresent()) {
      waiting.put(entry, notice);
    } else {
      post(entry, Letter.plain(notice));
    }
  }

  /** Asks about all waiting mail at once, and less often the longer it has waited. */
  private void look(MailConfig mail, Instant now) {
    if (waiting.keySet().stream().noneMatch(entry -> wantsLook(entry, mail, now))) {
      return;
    }
    lastLook = now;
    Map<SpoolEntry, ReportSource.Request> requests = new LinkedHashMap<>();
    waiting.entrySet().stream()
        .limit(BATCH)
        .forEach(
            e ->
                requests.put(
                    e.getKey(),
                    new ReportSource.Request(
                        e.getValue(), e.getKey().olderThan(mail.summaryWait(), now))));
    Map<ReportSource.Request, Letter> letters = new HashMap<>();
    requests.values().stream()
        .collect(Collectors.groupingBy(request -> request.notice().cluster()))
        .forEach(
            (cluster, own) -> {
              try {
                letters.putAll(reports.ready(cluster, own));
              } catch (RuntimeException | OutOfMemoryError e) {
                log.warn(
                    "cannot make the job reports for mail, which is sent without them after"
                        + " mail.wait: "
                        + Failure.reason(e));
              }
            });
    requests.forEach(
        (entry, request) -> {
          Letter letter = letters.get(request);
          if (letter != null || request.overdue()) {
            post(entry, letter != null ? letter : Letter.plain(request.notice()));
          }
        });
  }

  private boolean wantsLook(SpoolEntry entry, MailConfig mail, Instant now) {
    Duration pause =
        entry.olderThan(mail.summaryWait(), now)
            ? LEAST_PAUSE
            : pause(entry, now, LONGEST_LOOK_PAUSE);
    return entry.olderThan(FIRST_LOOK, now)
        && Duration.between(lastLook, now).abs().compareTo(pause) >= 0;
  }

  private void post(SpoolEntry entry, Letter letter) {
    waiting.remove(entry);
    outbox.put(entry, new Outgoing(letter, Instant.EPOCH));
  }

  private List<SpoolEntry> send(MailConfig mail, List<SpoolEntry> entries) {
    Instant stop = clock.instant().plus(TURN);
    List<SpoolEntry> over = new ArrayList<>();
    for (SpoolEntry entry : entries) {
      Instant now = clock.instant();
      Outgoing next = outbox.get(entry);
      if (next != null
          && now.isBefore(stop)
          && !now.isBefore(next.due())
          && isOver(mail, entry, next.letter())) {
        outbox.remove(entry);
        over.add(entry);
      }
    }
    return over;
  }

  private boolean isOver(MailConfig mail, SpoolEntry entry, Letter letter) {
    try {
      letter.send(mail, clock.instant());
      return true;
    } catch (RuntimeException e) {
      Instant now = clock.instant();
      boolean expired = entry.olderThan(mail.summaryWait().plus(mail.retryFor()), now);
      log.warn(
          "the mail "
              + Printable.quoted(letter.notice().subject())
              + (expired ? " is given up: " : " will be tried again: ")
              + Failure.reason(e));
      outbox.put(entry, new Outgoing(letter, now.plus(pause(entry, now, LONGEST_SEND_PAUSE))));
      return expired;
    }
  }

  private static Duration pause(SpoolEntry entry, Instant now, Duration longest) {
    return Duration.ofMillis(
        Math.clamp(
            Duration.between(entry.time(), now).toMillis() / 2,
            LEAST_PAUSE.toMillis(),
            longest.toMillis()));
  }

  @Override
  public void close() {
    // What is unsent is still in the spool, for the next worker.
  }
}
