package jobstats.insight.guard;

import java.nio.file.Path;
import java.time.InstantSource;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.file.LockedDirectory;
import jobstats.core.prometheus.Metrics;
import jobstats.core.slurm.Squeue;
import jobstats.insight.mail.Letter;
import jobstats.insight.mail.MailConfig;
import jobstats.insight.timeline.Timeline;

/** One pass of the guard over one cluster. A fault with one job does not end it. */
public final class GuardPass {
  /** Samples that are older than this are no ground for a cancellation. */
  private static final long FRESH_SECONDS = 30;

  private final GuardConfig config;
  private final MailConfig mail;
  private final IdleJobFinder finder;
  private final Canceller canceller;
  private final MailUsers mailUsers;
  private final GuardMail letters;
  private final AuditLog audit;
  private final Path stateFile;
  private final InstantSource clock;
  private final Log log;
  private final List<Action> done = new ArrayList<>();
  private final Set<Fault> faults = EnumSet.noneOf(Fault.class);
  private boolean blind;
  private int withheldJobs;

  /** What a pass could not do. */
  public enum Fault {
    READ,
    MAIL,
    CANCEL,
    RECORD
  }

  /**
   * What became of a pass.
   *
   * @param actions those that were carried out, or in a dry run would have been
   * @param blind whether Prometheus has no GPU samples of any job under a policy
   * @param withheld the cancellations that {@code max_cancels} held back
   */
  public record Result(List<Action> actions, Set<Fault> faults, boolean blind, int withheld) {
    /** Of a pass that broke down. */
    public static final Result BROKEN = new Result(List.of(), Set.of(Fault.READ), false, 0);

    public boolean failed() {
      return !faults.isEmpty();
    }
  }

  public GuardPass(
      GuardConfig config,
      MailConfig mail,
      Squeue queue,
      Metrics prometheus,
      InstantSource clock,
      Log log) {
    this.config = config;
    this.mail = mail;
    this.finder = new IdleJobFinder(config, queue, prometheus, clock);
    this.canceller = new Canceller(queue, clock);
    this.mailUsers = new MailUsers(queue);
    String admins =
        config.admins().stream().map(mail::qualified).collect(Collectors.joining(" or "));
    this.letters =
        new GuardMail(queue.cluster(), ZoneId.systemDefault(), config.contact().orElse(admins));
    this.audit = new AuditLog(config.stateDir().resolve("audit.log"), queue.cluster(), clock);
    this.stateFile = config.stateDir().resolve(queue.cluster() + ".json");
    this.clock = clock;
    this.log = log;
  }

  public Result dryRun() {
    GuardState state = GuardState.read(stateFile, log);
    GuardDecisions.Due due = review(new GuardDecisions(state.warnings()), state).due();
    done.addAll(due.cancellations());
    done.addAll(due.warnings());
    return new Result(done, faults, blind, withheldJobs);
  }

  /** Empty if another pass is running. */
  public Optional<Result> run() {
    if (!LockedDirectory.run(Path.of(stateFile + ".lock"), "guard.state_dir", this::act)) {
      log.info("another pass is running, so this one does nothing.");
      return Optional.empty();
    }
    return Optional.of(new Result(done, faults, blind, withheldJobs));
  }

  private void act() {
    GuardState state = GuardState.read(stateFile, log);
    GuardDecisions decisions = new GuardDecisions(state.warnings());
    IdleJobFinder.Findings findings = review(decisions, state);
    GuardDecisions.Due due = findings.due();
    // If this fails, no mail goes out that the next pass would send again.
    state.with(decisions).write(stateFile);

    for (Action action : due.cancellations()) {
      attempt(
          action,
          Fault.CANCEL,
          "cancel",
          () -> cancel(action, state.now(clock).steady() - findings.time().steady()));
    }
    List<Action> cancelled = List.copyOf(done);
    Map<Action, Timeline> timelines =
        finder.timelines(Stream.concat(cancelled.stream(), due.warnings().stream()).toList());
    List<OwedMail> owed = new ArrayList<>(state.owed());
    owed.addAll(report(cancelled, timelines, state.with(decisions)));
    if (!cancelled.isEmpty()) {
      state.with(decisions).owing(owed).write(stateFile);
    }

    Moment saved = state.now(clock);
    for (Action action : due.warnings()) {
      Optional<Timeline> timeline = Optional.ofNullable(timelines.get(action));
      attempt(
          action,
          Fault.MAIL,
          "warn the owner of",
          () -> {
            long now = clock.instant().getEpochSecond();
            send(letters.warning(List.of(action.covered().user()), action, timeline, now));
            decisions.warned(action, state.now(clock));
            done.add(action);
            audit.add("warn", action, "");
            copyToMailUser(action, to -> letters.warning(to, action, timeline, now));
          });
      if (state.now(clock).since(saved) > 0) {
        state.with(decisions).owing(owed).write(stateFile);
        saved = state.now(clock);
      }
    }
    GuardState next = state.with(decisions).with(tellAdmins(due.withheld(), state.alert()));
    next.owing(owed).write(stateFile);
    // These come last, as a sendmail that hangs on one of them must not hold up a warning.
    if (!state.owed().isEmpty()) {
      List<OwedMail> left = new ArrayList<>(retry(state.owed()));
      left.addAll(owed.subList(state.owed().size(), owed.size()));
      next.owing(left).write(stateFile);
    }
  }

  private List<OwedMail> retry(List<OwedMail> owed) {
    return OwedMail.retry(
        owed,
        clock.instant().getEpochSecond(),
        letters.zone(),
        this::send,
        problem -> fail(Fault.MAIL, problem));
  }

  private IdleJobFinder.Findings review(GuardDecisions decisions, GuardState state) {
    IdleJobFinder.Findings findings = finder.review(decisions, () -> state.now(clock));
    findings
        .fault()
        .ifPresent(
            fault ->
                fail(
                    Fault.READ,
                    Failure.reason(fault) + "\nJobs that could not be read are left alone."));
    blind = findings.blind();
    withheldJobs = findings.due().withheld().actions().size();
    if (blind) {
      log.warn(
          "Prometheus has no GPU samples of any job under a policy, so none can be found idle. Run"
              + " `jobstats check`.");
    }
    if (!findings.due().withheld().isEmpty()) {
      log.warn(GuardMail.withheld(findings.due().withheld(), config.maxCancels()));
    }
    return findings;
  }

  private void cancel(Action action, long ageMillis) {
    Optional<String> obstacle =
        ageMillis > FRESH_SECONDS * 1000
            ? Optional.of(
                "its samples are over " + FRESH_SECONDS + " s old; the next pass reads new ones")
            : canceller.obstacle(action);
    if (obstacle.isPresent()) {
      log.info(action.job() + " is not cancelled: " + obstacle.get());
      audit.add("spared", action, obstacle.get());
      return;
    }
    // Nothing is cancelled that the log would not show, even if the pass is killed.
    audit.add("attempt", action, "");
    canceller.cancel(action);
    done.add(action);
    attempt(action, Fault.RECORD, "log the end of", () -> audit.add("cancel", action, ""));
    attempt(action, Fault.RECORD, "record the reason for", () -> canceller.mark(action));
  }

  /** Returns the notices that sendmail did not accept. All are saved first, in case of a kill. */
  private List<OwedMail> report(
      List<Action> cancelled, Map<Action, Timeline> timelines, GuardState state) {
    record Due(Action action, String whom, Letter letter, OwedMail owed) {}
    List<Due> notices = new ArrayList<>();
    for (Action action : cancelled) {
      List<String> owner = List.of(action.covered().user());
      List<String> admins =
          config.admins().stream().filter(admin -> !owner.contains(admin)).toList();
      for (List<String> to : admins.isEmpty() ? List.of(owner) : List.of(owner, admins)) {
        String whom = to.equals(owner) ? "tell the owner of" : "tell the admins of";
        attempt(
            action,
            Fault.MAIL,
            whom,
            () -> {
              Letter letter =
                  letters.cancellation(to, action, Optional.ofNullable(timelines.get(action)));
              notices.add(new Due(action, whom, letter, OwedMail.of(letter, action.time())));
            });
      }
    }
    List<OwedMail> unsent = new ArrayList<>(notices.stream().map(Due::owed).toList());
    if (!unsent.isEmpty()) {
      try {
        state
            .owing(Stream.concat(state.owed().stream(), unsent.stream()).toList())
            .write(stateFile);
      } catch (Failure e) {
        fail(Fault.RECORD, Failure.reason(e));
      }
    }
    for (Due notice : notices) {
      attempt(
          notice.action(),
          Fault.MAIL,
          notice.whom(),
          () -> {
            send(notice.letter());
            unsent.remove(notice.owed());
          });
    }
    for (Action action : cancelled) {
      copyToMailUser(
          action,
          to -> letters.cancellation(to, action, Optional.ofNullable(timelines.get(action))));
    }
    return unsent;
  }

  /**
   * In a mail of its own, whose failure is none of the pass: otherwise an owner could void every
   * warning by naming an address that sendmail refuses.
   */
  private void copyToMailUser(Action action, Function<List<String>, Letter> letter) {
    try {
      String owner = mail.qualified(action.covered().user());
      List<String> others =
          mailUsers.of(action.covered()).stream()
              .filter(address -> !mail.qualified(address).equals(owner))
              .toList();
      if (!others.isEmpty()) {
        send(letter.apply(others));
      }
    } catch (Failure e) {
      log.warn("no copy goes to the --mail-user of " + action.job() + ": " + Failure.reason(e));
    }
  }

  /** Returns what they have been told; nothing once nothing is withheld. */
  private AdminAlert tellAdmins(Withheld withheld, AdminAlert told) {
    long now = clock.instant().getEpochSecond();
    if (withheld.isEmpty() || told.covers(withheld, now)) {
      return withheld.isEmpty() ? AdminAlert.NONE : told;
    }
    try {
      audit.addWithheld(withheld.actions());
      if (!config.admins().isEmpty()) {
        send(letters.withheld(config.admins(), withheld, config.maxCancels()));
      }
      return told.with(withheld, now);
    } catch (Failure e) {
      fail(Fault.MAIL, "cannot tell the admins: " + Failure.reason(e));
      return told;
    }
  }

  private void send(Letter letter) {
    letter.send(mail, clock.instant());
  }

  private void attempt(Action action, Fault kind, String what, Runnable work) {
    try {
      work.run();
    } catch (Failure e) {
      String problem = "cannot " + what + " " + action.job() + ": " + Failure.reason(e);
      fail(kind, problem);
      try {
        audit.add("failure", action, problem);
      } catch (Failure unlogged) {
        fail(Fault.RECORD, Failure.reason(unlogged));
      }
    }
  }

  private void fail(Fault kind, String problem) {
    faults.add(kind);
    log.warn(problem);
  }
}
