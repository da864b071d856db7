package jobstats.insight.waiting;

import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A reason that names a limit of a QOS or an association. Slurm has some 170, and builds them all
 * of the same parts, as in {@code QOS Max GRES Minutes PerJob}.
 *
 * @param bound {@code Grp}, {@code Max} or {@code Min}
 * @param subject in lower case, such as {@code cpu}, {@code gres}, {@code job} or {@code wall}
 * @param minutes empty, {@code Mins} or {@code RunMins}
 * @param per empty, {@code Job}, {@code Node}, {@code User} or {@code Account}
 */
record LimitReason(boolean ofQos, String bound, String subject, String minutes, String per) {
  private static final Pattern FORM =
      Pattern.compile(
          "(QOS|Assoc|)(Grp|Max|Min)((?i)cpu|mem|node|energy|gres|license|bb|billing|unknown"
              + "|submitjob|job|wall)(?:ory|s|Duration)?(RunMinutes|RunMins|Minutes|)"
              + "(?:Per(Job|Node|User|Account))?(?:Limit|NotSatisfied)?");

  /** From 22.05 on, a budget that is used up can be told in a sentence. */
  private static final Pattern SENTENCE =
      Pattern.compile(
          "Job is at or exceeds (QOS|association) .*?(group )?(wall|max TRES\\((.*?)\\)).*");

  static Optional<LimitReason> parse(String reason) {
    Matcher code = FORM.matcher(reason);
    if (code.matches()) {
      return Optional.of(
          new LimitReason(
              !code.group(1).equals("Assoc"),
              code.group(2),
              code.group(3).toLowerCase(Locale.ROOT),
              code.group(4).replace("Minutes", "Mins"),
              Objects.requireNonNullElse(code.group(5), code.group(2).equals("Min") ? "Job" : "")));
    }
    Matcher told = SENTENCE.matcher(reason);
    if (!told.matches()) {
      return Optional.empty();
    }
    boolean group = told.group(2) != null;
    return Optional.of(
        new LimitReason(
            told.group(1).equals("QOS"),
            group ? "Grp" : "Max",
            told.group(4) == null ? "wall" : told.group(4).split("/", 2)[0],
            told.group(4) == null ? "" : "Mins",
            group ? "" : "Job"));
  }

  /** Its key in {@code scontrol show assoc_mgr}. */
  String key() {
    return stem() + (per.isEmpty() ? "" : "P" + per.charAt(0));
  }

  /** Its name for sacctmgr. */
  String name() {
    return stem() + (per.isEmpty() || subject.equals("wall") ? "" : "Per" + per);
  }

  /** Whether other jobs do not count against it. */
  boolean isOnJobAlone() {
    return per.equals("Job") || per.equals("Node");
  }

  /** Whether it counts what jobs have used, and so does not fall when they end. */
  boolean isBudget() {
    return bound.equals("Grp") && (minutes.equals("Mins") || subject.equals("wall"));
  }

  boolean concerns(String tres) {
    String type = tres.split("/", 2)[0];
    return tres.isEmpty()
        || type.equals(subject)
        || (subject.equals("unknown")
            && !type.matches("cpu|mem|node|energy|gres|license|bb|billing"));
  }

  /** What it limits, in plain words. */
  String noun() {
    String noun =
        switch (subject) {
          case "job" -> "running jobs";
          case "submitjob" -> "submitted jobs";
          case "wall" -> "run time";
          case "cpu" -> "CPUs";
          case "mem" -> "memory";
          case "node" -> "nodes";
          case "gres" -> "GPUs or other generic resources";
          case "license" -> "licences";
          case "bb" -> "burst buffer space";
          case "billing" -> "billing units";
          case "energy" -> "energy";
          default -> "a resource";
        };
    return minutes.isEmpty() ? noun : noun + " multiplied by time";
  }

  private String stem() {
    return bound
        + switch (subject) {
          case "job" -> "Jobs";
          case "submitjob" -> "SubmitJobs";
          case "wall" -> "Wall";
          default -> "TRES" + minutes;
        };
  }
}
