package jobstats.insight.compare;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import jobstats.core.accounting.Detail;
import jobstats.core.accounting.JobQuery;
import jobstats.core.accounting.JobRepository;
import jobstats.core.accounting.JobScope;
import jobstats.core.job.Attempt;
import jobstats.core.job.HostList;
import jobstats.core.job.Job;
import jobstats.core.slurm.Runaways;
import jobstats.core.text.FigureUnit;
import jobstats.insight.table.Column;

/**
 * Another job that ran on a run's nodes at the same time.
 *
 * @param nodes those that both had, as a host list
 * @param cores what it held there, taking its cores as spread evenly
 * @param share of the run's time, from 0 to 1
 */
public record Neighbour(String label, String user, String nodes, double cores, double share) {
  /** The largest first. {@code source} decides which the reader may see. */
  static List<Neighbour> of(Job job, JobRepository source, Runaways runaways) {
    Set<String> own = Set.copyOf(job.nodes());
    List<Attempt> beside = new ArrayList<>();
    source.forEach(
        JobQuery.of(JobScope.ALL).between(job.start(), job.end() + 1),
        Set.of(Detail.OWNER, Detail.ALLOCATION),
        record ->
            record.attempts().stream()
                .filter(other -> other.job().rawId() != job.rawId())
                .flatMap(Attempt::sizes)
                .filter(other -> !Collections.disjoint(own, other.job().nodes()))
                .forEach(beside::add));
    return runaways.checked(beside).stream()
        .map(other -> of(job, own, other))
        .filter(one -> one.share > 0)
        .sorted(Comparator.comparingDouble(Neighbour::meanCores).reversed())
        .toList();
  }

  public static List<Column<Neighbour>> columns() {
    return List.of(
        Column.ofText("job_id", "Job", Neighbour::label),
        Column.ofText("user", "User", Neighbour::user),
        Column.ofText("nodes", "Nodes", Neighbour::nodes),
        Column.of("cores", "Cores", FigureUnit.COUNT, Neighbour::cores),
        Column.of("overlap_percent", "Overlap", FigureUnit.PERCENT, one -> 100 * one.share));
  }

  double meanCores() {
    return cores * share;
  }

  private static Neighbour of(Job job, Set<String> own, Attempt other) {
    Job its = other.job();
    List<String> shared = its.nodes().stream().filter(own::contains).toList();
    return new Neighbour(
        its.label(),
        other.details().user(),
        HostList.of(shared),
        (double) its.allocation().cpus() * shared.size() / its.allocation().nodes(),
        (double) (Math.min(job.end(), its.end()) - Math.max(job.start(), its.start()))
            / (double) Math.max(1, job.span()));
  }
}
