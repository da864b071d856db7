package jobstats.insight.guard;

import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jobstats.core.fault.Printable;
import jobstats.core.job.Job;
import jobstats.core.text.Figures;
import jobstats.core.text.TextTable;
import jobstats.insight.live.Idleness;
import jobstats.insight.mail.Letter;
import jobstats.insight.mail.Notice;
import jobstats.insight.timeline.Sparkline;
import jobstats.insight.timeline.Timeline;

/** What the guard writes to owners and admins. */
record GuardMail(String cluster, ZoneId zone) {
  static final int COLUMNS = 50;
  private static final int MOST_LISTED = 200;

  /** The stretch of the job that its timeline shows. */
  static Job shown(Action action) {
    return action.job().between(action.time() - 2 * action.covered().horizon(), action.time());
  }

  Letter warning(Action action, Optional<Timeline> timeline, long now) {
    CoveredJob covered = action.covered();
    String id = action.job().label();
    StringBuilder text = new StringBuilder(facts(action, timeline));
    if (covered.notice() > 0) {
      text.append("\nUnless they go back to work, the job will be cancelled after ")
          .append(Figures.minute(now + covered.notice(), zone))
          .append(" (")
          .append(zone.getId())
          .append(").\n");
    }
    text.append("\nWhat you can do:\n\n")
        .append("- See what it is doing:  jobstats " + id + " --timeline\n")
        .append("- If it has hung, or you are done with it, free the GPUs:  scancel " + id + "\n");
    long most = covered.policy().maxExemption();
    if (most > covered.warnAfter()) {
      text.append(
              "- If it has to wait, claim up to "
                  + spelt(most)
                  + " of idleness, with your reason:\n")
          .append(
              "    scontrol update JobId="
                  + id
                  + " Comment='jobstats:idle="
                  + spelt(most)
                  + " REASON'\n");
    }
    covered
        .exemption()
        .ifPresent(claim -> text.append('\n').append(fate(claim, most)).append('\n'));
    return letter(
        owner(action),
        subject(action) + " holds " + Figures.count(action.idleGpus(), "idle GPU"),
        text.toString());
  }

  Letter cancellation(List<String> recipients, Action action, Optional<Timeline> timeline) {
    String text =
        facts(action, timeline)
            + "\nAfter a warning, the job was cancelled under the policy "
            + action.covered().policy().name()
            + ", so that others can use its GPUs.\nTo see what it used:  jobstats "
            + action.job().label()
            + " --timeline\n";
    return letter(recipients, subject(action) + " was cancelled: its GPUs were idle", text);
  }

  Letter withheld(List<String> admins, List<Action> due, int maxCancels) {
    TextTable table = new TextTable("lllr").add("Job", "User", "Nodes", "Idle for");
    due.stream()
        .limit(MOST_LISTED)
        .forEach(
            action ->
                table.add(
                    action.job().label(),
                    action.covered().attempt().details().user(),
                    action.job().nodeList(),
                    Figures.duration(action.period().seconds())));
    return letter(
        admins,
        "The guard on " + cluster + " cancels nothing: too many jobs look idle",
        withheld(due, maxCancels)
            + "\nIf they are idle, cancel some by hand, or raise guard.max_cancels.\n\n"
            + table
            + "\n");
  }

  static String withheld(List<Action> due, int maxCancels) {
    return "With "
        + Figures.count(due.size(), "cancellation")
        + " due, and those that are about to be, there are more than guard.max_cancels ("
        + maxCancels
        + ").\n"
        + "None is made, as a broken GPU exporter looks just like this. Check it with: jobstats top"
        + " -a --gpus";
  }

  static List<String> owner(Action action) {
    return List.of(action.covered().attempt().details().user());
  }

  private String subject(Action action) {
    return "Job "
        + action.job().label()
        + " ("
        + Printable.excerpt(action.covered().attempt().details().name(), 60)
        + ") on "
        + cluster;
  }

  private String facts(Action action, Optional<Timeline> timeline) {
    Idleness idle =
        new Idleness(
            action.job().allocation().gpus(),
            Collections.nCopies(action.idleGpus(), action.period()));
    StringBuilder text =
        new StringBuilder(
                subject(action)
                    + ", of "
                    + Printable.of(owner(action).getFirst())
                    + ", on "
                    + Printable.excerpt(action.job().nodeList(), 60)
                    + ":\n")
            .append(
                action.idleGpus() == idle.gpus() || action.idleGpus() == 1
                    ? idle.words(zone).orElseThrow()
                    : some(action))
            .append('\n');
    Map<String, String> lines =
        timeline.map(one -> Sparkline.ASCII.lines(one, COLUMNS)).orElse(Map.of());
    if (!lines.isEmpty()) {
      TextTable table = new TextTable("ll");
      lines.forEach((title, line) -> table.addSafe(title + "\t" + line));
      table.addSafe("\t " + Sparkline.ASCII.legend());
      text.append(
          "\nIts timeline, from "
              + Figures.minute(shown(action).start(), zone)
              + " to now:\n\n"
              + table
              + "\n");
    }
    return text.toString();
  }

  /** The time is that of the GPU that has been idle longest. */
  private String some(Action action) {
    return action.idleGpus()
        + " of its "
        + action.job().allocation().gpus()
        + " GPUs are idle, the first since "
        + Figures.minute(action.period().since(), zone)
        + ".";
  }

  private static String fate(Exemption claim, long most) {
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
