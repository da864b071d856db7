package jobstats.insight.guard;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import jobstats.core.fault.Printable;
import jobstats.core.job.Job;
import jobstats.core.text.Figures;
import jobstats.core.text.TextTable;
import jobstats.insight.live.IdleGpu;
import jobstats.insight.live.Idleness;
import jobstats.insight.mail.Letter;
import jobstats.insight.mail.Notice;
import jobstats.insight.timeline.Sparkline;
import jobstats.insight.timeline.Timeline;

/**
 * What the guard writes to owners and admins.
 *
 * @param contact whom an owner can ask; empty if the site names nobody
 */
record GuardMail(String cluster, ZoneId zone, String contact) {
  static final int COLUMNS = 50;
  private static final int MOST_LISTED = 200;
  private static final int MOST_GPUS_LISTED = 32;

  /** slurmctld refuses a longer comment. */
  private static final int MAX_COMMENT_BYTES = 1024;

  /** The stretch of the job that its timeline shows. */
  static Job shown(Action action) {
    return action.job().between(action.time() - 2 * action.covered().horizon(), action.time());
  }

  Letter warning(List<String> recipients, Action action, Optional<Timeline> timeline, long now) {
    CoveredJob covered = action.covered();
    String id = action.job().label();
    String subject = subject(action) + " holds " + Figures.count(action.idleGpus(), "idle GPU");
    StringBuilder text = new StringBuilder(facts(action, timeline));
    if (covered.notice() > 0) {
      String time = Figures.minute(now + covered.notice(), zone);
      String outcome = "will be cancelled after " + time + " (" + zone.getId() + ")";
      subject += ", and " + outcome;
      text.append("\nUnless the work goes on, the job " + outcome + ".\n");
    }
    text.append("\nWhat you can do:\n\n")
        .append("- See what it is doing:  jobstats " + id + " --timeline\n")
        .append("- If it has hung, or you are done with it, free the GPUs:  scancel " + id + "\n");
    long most = covered.policy().maxExemption();
    if (most > covered.warnAfter()) {
      text.append(suggestedExemption(covered, spelt(most)));
    }
    covered
        .exemption()
        .ifPresent(
            claim -> text.append('\n').append(outcome(claim, covered.policy())).append('\n'));
    return letter(recipients, subject, text + whomToAsk());
  }

  Letter cancellation(List<String> recipients, Action action, Optional<Timeline> timeline) {
    Policy policy = action.covered().policy();
    String id = action.job().label();
    StringBuilder text = new StringBuilder(facts(action, timeline));
    text.append("\nAfter a warning, the job was cancelled under the policy " + policy.name())
        .append(", so that others can use its GPUs.\n\nTo avoid this next time:\n\n")
        .append("- See when it stopped using them:  jobstats " + id + " --timeline\n")
        .append("- Ask only for the GPUs that the program uses, and do long work without GPUs in a")
        .append(" job of its own.\n");
    if (policy.maxExemption() > policy.warnAfter()) {
      String most = spelt(policy.maxExemption());
      text.append("- If it has to wait, claim up to " + most + " of idleness, with your reason:\n")
          .append("    sbatch --comment=" + ShellWord.of(Exemption.addedTo("", most)) + " ...\n");
    }
    return letter(
        recipients, subject(action) + " was cancelled: its GPUs were idle", text + whomToAsk());
  }

  Letter withheld(List<String> admins, Withheld withheld, int maxCancels) {
    TextTable table = new TextTable("lllr").add("Job", "User", "Nodes", "Idle for");
    for (Action action : withheld.actions().stream().limit(MOST_LISTED).toList()) {
      String idle = Figures.duration(action.period().seconds());
      table.add(action.job().label(), action.covered().user(), action.job().nodeList(), idle);
    }
    String whose = withheld.everyone() ? "" : " of " + names(withheld);
    String step = "\nIf they are idle, cancel some by hand, or raise guard.max_cancels.\n\n";
    return letter(
        admins,
        "The guard on " + cluster + " cancels nothing" + whose + ": too many jobs look idle",
        withheld(withheld, maxCancels) + step + table + "\n");
  }

  static String withheld(Withheld withheld, int maxCancels) {
    return "With "
        + Figures.count(withheld.actions().size(), "cancellation")
        + " due"
        + (withheld.everyone() ? "" : " for " + names(withheld))
        + ", and those that are about to be, there are more than guard.max_cancels ("
        + maxCancels
        + ").\n"
        + (withheld.everyone() ? "None is made" : "Other users' are made, but none of these")
        + ", as a broken GPU exporter looks just like this. Check it with: jobstats top -a --gpus";
  }

  private static String names(Withheld withheld) {
    return Printable.excerpt(
        withheld.users().stream().sorted().collect(Collectors.joining(", ")), 200);
  }

  /** scontrol replaces the whole comment, so the command repeats what is there. */
  private static String suggestedExemption(CoveredJob covered, String most) {
    String comment = Exemption.addedTo(covered.comment(), most);
    boolean fits = comment.getBytes(UTF_8).length <= MAX_COMMENT_BYTES;
    return "- If it has to wait, claim up to "
        + most
        + " of idleness, with your reason"
        + (fits ? "" : ". This replaces its comment, which has no room for more")
        + ":\n    scontrol update JobId="
        + covered.job().label()
        + " Comment="
        + ShellWord.of(fits ? comment : Exemption.addedTo("", most))
        + "\n";
  }

  private String whomToAsk() {
    return "\nIf you have questions, or think that this is a mistake, ask "
        + (contact.isEmpty() ? "the cluster's administrators." : Printable.of(contact))
        + "\n";
  }

  private String subject(Action action) {
    String name = Printable.excerpt(action.covered().attempt().details().name(), 60);
    return "Job " + action.job().label() + " (" + name + ") on " + cluster;
  }

  private String facts(Action action, Optional<Timeline> timeline) {
    int held = action.job().allocation().gpus();
    StringBuilder text =
        new StringBuilder(subject(action) + ", of " + Printable.of(action.covered().user()) + ":\n")
            .append(new Idleness(held, action.idle()).words(zone).orElseThrow())
            .append('\n');
    if (action.covered().unaskedGpus() > 0) {
      text.append("It asked for " + Figures.count(action.covered().askedGpus(), "GPU"))
          .append(". The others came with its nodes, and do not count against it.\n");
    }
    text.append('\n').append(idleGpus(action));
    Map<String, String> lines =
        timeline.map(one -> Sparkline.ASCII.lines(one, COLUMNS)).orElse(Map.of());
    if (!lines.isEmpty()) {
      TextTable table = new TextTable("ll");
      lines.forEach((title, line) -> table.addSafe(title + "\t" + line));
      table.addSafe("\t " + Sparkline.ASCII.legend());
      String from = Figures.minute(shown(action).start(), zone);
      text.append("\nIts timeline, from " + from + " to now:\n\n" + table + "\n");
    }
    return text.toString();
  }

  private String idleGpus(Action action) {
    StringBuilder lines = new StringBuilder();
    List<IdleGpu> gpus =
        action.idle().stream().sorted(Comparator.comparing(IdleGpu::place)).toList();
    for (IdleGpu gpu : gpus.subList(0, Math.min(gpus.size(), MOST_GPUS_LISTED))) {
      lines.append(Printable.of("  GPU " + gpu.place().gpu() + " on " + gpu.place().node()));
      lines.append(", idle since " + Figures.minute(gpu.period().since(), zone));
      lines.append(gpu.period().longer() ? " or earlier\n" : "\n");
    }
    int more = gpus.size() - MOST_GPUS_LISTED;
    return lines + (more > 0 ? "  and " + more + " more\n" : "");
  }

  private static String outcome(Exemption claim, Policy policy) {
    long most = policy.maxExemption();
    if (most <= policy.warnAfter()) {
      return "The exemption in its comment does not count: the policy allows none.";
    }
    if (claim.seconds() == 0) {
      return "The exemption in its comment does not count: it needs a time such as 3h, and a"
          + " reason.";
    }
    return claim.seconds() > most
        ? "Its exemption was capped at " + spelt(most) + ", which has run out."
        : "Its exemption of " + spelt(claim.seconds()) + " has run out.";
  }

  private static String spelt(long seconds) {
    return seconds % 3600 == 0
        ? seconds / 3600 + "h"
        : seconds % 60 == 0 ? seconds / 60 + "m" : seconds + "s";
  }

  private static Letter letter(List<String> recipients, String subject, String text) {
    return new Letter(Notice.to(recipients, subject), Optional.of(text));
  }
}
