package jobstats.web.api;

import static jobstats.web.api.Property.integer;
import static jobstats.web.api.Property.key;
import static jobstats.web.api.Property.number;
import static jobstats.web.api.Property.sentences;
import static jobstats.web.api.Property.text;
import static jobstats.web.api.Property.truth;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.job.JobState;
import jobstats.core.json.Json;
import jobstats.insight.table.Column;

/**
 * What the catalogue's columns mean. The catalogue says which keys an answer has, so a new column
 * is in the document at once, and its test then asks for a line here.
 */
final class ColumnKeys {
  private static final Map<String, Property> BY_NAME =
      Stream.of(
              text("job_id", "The job's id, such as `7`, `7_3` or `7+1`."),
              text("cluster", "Slurm's name for the cluster."),
              text("name", "The job's name, as its owner wrote it."),
              text("user", "The owner's Unix name."),
              text("account", "Slurm's account."),
              text("partition", "Slurm's partition."),
              key(
                  "state",
                  Schema.words(Stream.of(JobState.values()).map(JobState::name)),
                  "Slurm's state. `RUNAWAY` has no end in accounting, and does not run."),
              text("node_list", "The nodes, as a host list such as `n[1-4]`."),
              integer("cpus", "The cores of one job, over all its nodes."),
              integer("gpus", "The GPUs that it holds, over all its nodes."),
              integer("jobs", "The attempts that started in the period."),
              number("core_hours", "Core-hours held."),
              number("seen_core_hours", "The core-hours whose use is known."),
              number("used_core_hours", "The used part of the seen core-hours."),
              number("wasted_core_hours", "The unused part of the seen core-hours."),
              number("measured_core_percent", "The seen core-hours, in percent of those held."),
              number(
                  "slurm_counted_core_hours",
                  "The seen core-hours that rest on Slurm's own counts."),
              number(
                  "slurm_counted_core_percent",
                  "`slurm_counted_core_hours` in percent of those held."),
              number(
                  "runaway_core_hours",
                  "The core-hours of runaway jobs, each up to its time limit."),
              number("gpu_hours", "GPU-hours held. A MIG slice is one GPU, and a shard none."),
              number("seen_gpu_hours", "The GPU-hours whose use is known."),
              number("used_gpu_hours", "The used part of the seen GPU-hours."),
              number("wasted_gpu_hours", "The unused part of the seen GPU-hours."),
              number("measured_gpu_percent", "The seen GPU-hours, in percent of those held."),
              number(
                  "slurm_counted_gpu_hours", "The seen GPU-hours that rest on Slurm's own counts."),
              number("card_hours", "The GPU-hours in whole cards: 7 h on a 1g.10gb slice are 1."),
              number("unmetered_gpu_hours", "The GPU-hours whose energy is unknown."),
              number(
                  "guessed_gpu_hours",
                  "The GPU-hours whose energy rests on a guess of the GPU's model."),
              number("energy_kwh", "Energy in kWh, with PUE."),
              number("emissions_g", "Grams of CO2 equivalent."),
              number("cost", "The hours held at the site's rates, in its currency."),
              text("rates", "Which rates those were, such as `before 2026-07-01, current`.")
                  .orNull(),
              number(
                  "memory_gb_hours", "Memory held, in GB-hours. A GB is Slurm's: 1,024 of its MB."),
              number("wasted_memory_gb_hours", "The GB-hours above each measured job's peak."),
              integer("wait_median_seconds", "The median wait, from eligible time to start."),
              integer("wait_p90_seconds", "The wait that 90% of the jobs did not exceed."),
              integer("elapsed_seconds", "The run time so far, without suspensions."),
              number(
                  "cpu_now", "Mean use of its cores in the last ten sampling periods, in percent."),
              number(
                  "memory_now",
                  "Peak use of its memory in the last ten sampling periods, in percent."),
              number(
                  "gpu_now", "Mean load of its GPUs in the last ten sampling periods, in percent."),
              integer(
                  "idle_gpus", "The GPUs that have been idle for four sampling periods or more."),
              integer("idle_seconds", "For how long all of its idle GPUs have been idle."),
              truth("idle_longer", "Whether `idle_seconds` may be too short."),
              integer(
                  "longest_idle_seconds", "For how long the GPU that stopped first has been idle."),
              truth("longest_idle_longer", "Whether `longest_idle_seconds` may be too short."),
              integer("idle_gpu_seconds", "The idle time of each of its idle GPUs, added up."),
              key(
                  "start",
                  Schema.TEXT.with("format", Json.of("date-time")),
                  "The start, in ISO 8601."),
              text("local_start", "The start for people, in the server's time zone."),
              integer("run_seconds", "The run time, without suspensions."),
              number("cpu_efficiency", "Mean use of the cores, in percent."),
              number("gpu_efficiency", "Mean load of the GPUs, in percent."),
              text("nodes", "The nodes, as a host list."),
              integer("cores", "The cores that it held."),
              number("overlap_percent", "The part of the run during which it ran too, in percent."),
              text("task", "The name of the process or rule."),
              text("kind", "The tool whose task it is, such as `nextflow` or `snakemake`."),
              integer("runs", "The runs that this rests on."),
              integer("slurm_counted_runs", "Those of the runs that have only Slurm's own counts."),
              integer("peak_memory_bytes", "The highest peak of memory."),
              integer("memory_bytes", "The memory that it asks for now."),
              integer(
                  "advised_memory_bytes", "The memory to ask for; null where there is no advice."),
              integer("longest_seconds", "The longest run."),
              integer("time_limit_minutes", "The time limit that it asks for now."),
              integer(
                  "advised_time_minutes",
                  "The time limit to ask for; null where there is no advice."),
              integer("advised_cpus", "The cores to ask for; null where there is no advice."),
              number(
                  "saved_memory_gb_hours",
                  "The GB-hours that the advice would have saved in these runs."),
              number(
                  "saved_core_hours",
                  "The core-hours that the advice would have saved in these runs."),
              text("remarks", "Sentences on the advice."),
              text("node", "Slurm's name for the node."),
              text("gpu", "The GPU's minor number; null if the whole node is meant.").orNull(),
              integer("users", "The users whose runs were compared."),
              number(
                  "slowdown",
                  "The ratio of run times: 1.3 is 30% slower. Null for a node that only fails"
                      + " jobs."),
              integer("failed_runs", "Null unless more runs failed here than elsewhere."),
              number("hours_lost", "The run time that the slowdown and the failures added."),
              number("core_hours_lost", "The same for all cores that those runs held."),
              number("gpu_hours_lost", "The same for all GPUs that those runs held."),
              sentences("reasons", "The evidence."))
          .collect(Collectors.toUnmodifiableMap(Property::name, key -> key));

  private ColumnKeys() {}

  /** Columns that an answer has outside a table. */
  static Stream<Property> named(String... names) {
    return Stream.of(names).map(name -> Objects.requireNonNull(BY_NAME.get(name), name));
  }

  /** A table's row, in which an unknown figure is null. */
  static Schema row(List<? extends Column<?>> columns) {
    Set<String> figures = Set.of("integer", "number", "boolean");
    return Schema.object(
        columns.stream()
            .map(ColumnKeys::of)
            .map(
                key ->
                    figures.contains(key.schema().json().at("type").text().orElse(""))
                        ? key.orNull()
                        : key));
  }

  /** Figures that are left out if they are unknown. */
  static Stream<Property> known(Stream<? extends Column<?>> columns) {
    return columns.map(ColumnKeys::of).map(Property::optional);
  }

  private static Property of(Column<?> column) {
    return BY_NAME.getOrDefault(
        column.name(), Property.key(column.name(), Schema.ANY, column.pageHeading()));
  }
}
