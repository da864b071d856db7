package jobstats.insight.workload;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jobstats.core.fault.Printable;
import jobstats.core.job.JobDetails;

/** Chooses among Snakemake workflows, where advice has to be for one. */
public final class SnakemakeWorkflows {
  private SnakemakeWorkflows() {}

  /**
   * The workflow that last ran in {@code directory}, or else the one that ran last of all. Empty
   * unless there are several.
   *
   * @param latest the last job of each workload
   */
  public static Optional<String> choose(
      Map<Workload, JobDetails> latest, Optional<String> directory) {
    List<Map.Entry<Workload, JobDetails>> rules =
        latest.entrySet().stream()
            .filter(one -> one.getKey().kind() == Workload.Kind.SNAKEMAKE)
            .toList();
    if (rules.stream().map(one -> one.getKey().workflow()).distinct().count() < 2) {
      return Optional.empty();
    }
    return rules.stream()
        .max(
            Comparator.comparing(
                    (Map.Entry<Workload, JobDetails> one) ->
                        directory.equals(Optional.of(one.getValue().submission().directory())))
                .thenComparingLong(one -> one.getValue().submission().time())
                .thenComparing(one -> one.getKey().workflow()))
        .map(one -> one.getKey().workflow());
  }

  /** Says which was chosen, and how to get another. */
  public static String words(String chosen) {
    return "These jobs are of several Snakemake workflows. This advice is for %s. For another, run `jobstats advise` in its directory."
        .formatted(Printable.of(chosen));
  }
}
