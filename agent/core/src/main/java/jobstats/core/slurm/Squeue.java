package jobstats.core.slurm;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.job.Job;
import jobstats.core.job.SlurmAmount;

/** Asks one cluster's controller about its jobs, of which accounting hears only later. */
public record Squeue(Slurm slurm, String cluster) {
  /** The owner can bring about the last two with {@code scancel --signal}, and keeps the nodes. */
  private static final Set<String> RUNNING = Set.of("RUNNING", "STOPPED", "SIGNALING");

  private static final Pattern ENTRY =
      Pattern.compile(
          "(?s)\\s*(?:CLUSTER:"
              + " \\S+\\s+)?(\\d{1,18})\\|(\\w+)\\|(\\d{1,18})\\|(\\d{1,18})\\|([^|]*)\\|(\\d+)\\|(.*)");

  /**
   * A job that has started and not yet gone.
   *
   * @param running also if its owner has stopped it, but not if it is suspended
   * @param seconds its run time, without suspensions
   * @param batch whether it runs a batch script
   * @param comment its owner's; empty if there is none
   */
  public record Entry(
      long rawId,
      boolean running,
      long start,
      long uid,
      long seconds,
      boolean batch,
      String comment) {}

  /** By raw id. */
  public Map<Long, Entry> all() {
    return ask(List.of());
  }

  public Optional<Entry> find(Job job) {
    return Optional.ofNullable(ask(List.of("--jobs=" + job.rawId())).get(job.rawId()));
  }

  /** What squeue prints. A job that the controller has forgotten is no fault, but no line. */
  public static String output(Slurm slurm, List<String> arguments) {
    try {
      return slurm.command("squeue", arguments).run();
    } catch (Failure e) {
      // squeue exits with 1 for every fault, so only its words tell this one.
      if (Failure.reason(e).contains("Invalid job id")) {
        return "";
      }
      throw e;
    }
  }

  private Map<Long, Entry> ask(List<String> selection) {
    // A comment can hold any character, and lines that look like other jobs.
    String mark = "<" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ">";
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "--noheader",
                "--all",
                slurm.aimAt(cluster),
                "--states=RUNNING,SUSPENDED,STOPPED,SIGNALING,COMPLETING",
                "--Format=JobID:|,State:|,StartTime:|,UserID:|,TimeUsed:|,BatchFlag:|,Comment:"
                    + mark));
    arguments.addAll(selection);
    return entries(output(slurm, arguments), mark);
  }

  /** Reads entries that each end in {@code mark}. A line that names the cluster may come first. */
  static Map<Long, Entry> entries(String output, String mark) {
    Map<Long, Entry> entries = new HashMap<>();
    Stream.of(output.split(mark, -1))
        .map(ENTRY::matcher)
        .filter(Matcher::lookingAt)
        .map(Squeue::entry)
        .forEach(entry -> entries.put(entry.rawId(), entry));
    return entries;
  }

  private static Entry entry(Matcher fields) {
    return new Entry(
        Long.parseLong(fields.group(1)),
        RUNNING.contains(fields.group(2)),
        Long.parseLong(fields.group(3)),
        Long.parseLong(fields.group(4)),
        (long) SlurmAmount.seconds(fields.group(5)).orElse(0),
        !fields.group(6).equals("0"),
        fields.group(7).equals("(null)") ? "" : fields.group(7));
  }
}
