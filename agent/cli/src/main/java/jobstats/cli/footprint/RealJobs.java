package jobstats.cli.footprint;

import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.stream.Stream;
import jobstats.cli.command.Site;
import jobstats.cli.lookup.JobFinder;
import jobstats.core.fault.Failure;
import jobstats.core.job.Job;
import jobstats.core.job.Row;
import jobstats.core.js1.Js1;
import jobstats.core.json.Json;
import jobstats.core.slurm.Field;
import jobstats.core.slurm.Sacct;
import jobstats.insight.energy.Energy;
import jobstats.insight.energy.JobEnergy;
import jobstats.insight.footprint.ClusterFootprint;
import jobstats.insight.footprint.Fleet;
import jobstats.insight.footprint.ServerSettings;
import jobstats.insight.gpu.Inventory;
import org.jspecify.annotations.Nullable;

/** Reads a span of the cluster's GPU jobs, with their energy, from one call of sacct. */
final class RealJobs {
  private static final int BATCH = 2000;
  private static final Map<String, Field> GROUPS =
      Map.of("account", Field.ACCOUNT, "user", Field.USER, "partition", Field.PARTITION);

  private final Site site;
  private final Optional<String> cluster;
  private final Energy energy;
  private final Map<Row, String> batch = new LinkedHashMap<>();

  RealJobs(Site site, Optional<String> cluster) {
    this.site = site;
    this.cluster = cluster;
    this.energy = Energy.of(site.config(), site.log(), site.clock());
  }

  ClusterFootprint history(long start, long end, String by) {
    Fleet fleet = Fleet.of(ServerSettings.of(site.config()), Inventory.read(site.slurm(), cluster));
    ClusterFootprint history = new ClusterFootprint(fleet, start, end, energy.carbon());
    Field group = Objects.requireNonNull(GROUPS.get(by));
    Instant now = site.clock().instant();
    // Times before now mean the same in every time zone. The minute more covers sacct's later now.
    List<String> selection =
        new ArrayList<>(
            List.of(
                "-a",
                "-X",
                "-D",
                "-S",
                "now-" + (now.getEpochSecond() - start + 60),
                "-E",
                "now-" + (now.getEpochSecond() - end)));
    cluster.ifPresent(name -> selection.add("--clusters=" + name));
    site.sacct().stream(
        selection,
        Stream.concat(Sacct.BRIEF.stream(), Stream.of(Field.TRES, group)).toList(),
        row -> {
          if (row.hasStarted()) {
            Job job = row.job(now, false);
            if (job.allocation().usesGpu()) {
              batch.put(
                  new Row(job, OptionalLong.empty(), row.state(), row.get(Field.COMMENT), true),
                  row.get(group).isEmpty() ? "(none)" : row.get(group));
            }
            if (batch.size() == BATCH) {
              count(history);
            }
          }
        });
    count(history);
    return history;
  }

  private void count(ClusterFootprint history) {
    Map<Row, Js1> stored = new JobFinder(site, cluster).stored(List.copyOf(batch.keySet()));
    batch.forEach(
        (row, group) -> {
          JobEnergy used = energy.energy(row.job(), document(row, stored.get(row)));
          history.add(
              group, row.job(), used.gpu().isPresent() ? used.kwh() : OptionalDouble.empty());
        });
    batch.clear();
  }

  private Optional<Json.Obj> document(Row row, @Nullable Js1 comment) {
    try {
      return comment == null || comment.isMarker()
          ? Optional.empty()
          : Optional.of(comment.document());
    } catch (Failure e) {
      site.log().warn(row.job() + ": " + Failure.reason(e) + ". Its energy is estimated.");
      return Optional.empty();
    }
  }
}
