package jobstats.core.slurm;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import jobstats.core.fault.Failure;
import jobstats.core.job.Job;
import jobstats.core.job.SlurmAmount;

/** Asks one cluster's controller about its jobs, of which accounting hears only later. */
public record Squeue(Slurm slurm, String cluster) {
  /**
   * A job that has started and not yet gone.
   *
   * @param seconds its run time, without suspensions
   * @param comment its owner's
   */
  public record Entry(
      long rawId, boolean running, long start, long uid, long seconds, String comment) {}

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
                "--clusters=" + cluster,
                "--states=RUNNING,SUSPENDED,STOPPED,COMPLETING",
                "--format=" + mark + "%A %T %S %U %M %k"));
    arguments.addAll(selection);
    Map<Long, Entry> entries = new HashMap<>();
    Stream.of(output(slurm, arguments).split(mark, -1))
        .skip(1)
        .map(text -> text.split(" ", 6))
        .filter(
            words ->
                words.length == 6
                    && Stream.of(words[0], words[2], words[3])
                        .allMatch(word -> word.matches("\\d{1,18}")))
        .map(Squeue::entry)
        .forEach(entry -> entries.put(entry.rawId(), entry));
    return entries;
  }

  private static Entry entry(String[] words) {
    return new Entry(
        Long.parseLong(words[0]),
        words[1].equals("RUNNING"),
        Long.parseLong(words[2]),
        Long.parseLong(words[3]),
        (long) SlurmAmount.seconds(words[4]).orElse(0),
        words[5].strip());
  }
}
