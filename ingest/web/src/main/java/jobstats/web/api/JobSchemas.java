package jobstats.web.api;

import static jobstats.web.api.Property.integer;
import static jobstats.web.api.Property.key;
import static jobstats.web.api.Property.list;
import static jobstats.web.api.Property.number;
import static jobstats.web.api.Property.sentences;
import static jobstats.web.api.Property.text;
import static jobstats.web.api.Property.time;
import static jobstats.web.api.Property.truth;
import static jobstats.web.api.Property.word;

import java.util.stream.Stream;
import jobstats.energy.job.Basis;
import jobstats.insight.assessment.Evidence;
import jobstats.insight.diagnosis.Severity;
import jobstats.insight.timeline.Resource;
import jobstats.insight.totals.Columns;

/** What the API says of a job that has started. */
final class JobSchemas {
  private static final Schema IDENTITY =
      Schema.object(ColumnKeys.named("job_id", "cluster", "name", "user", "account", "partition"))
          .and(
              integer("raw_id", "Slurm's number for it, which differs for each task of an array."),
              time("start", "The start of this attempt"),
              time("end", "Unless it runs: its end").optional(),
              integer("wait_seconds", "From its eligible time to its start.").optional(),
              number("cpu_percent", "Mean use of its cores.").optional(),
              number("gpu_percent", "Mean load of its GPUs.").optional());

  private static final Schema FIGURES =
      IDENTITY
          .and(ColumnKeys.named("state", "cpus", "gpus"))
          .and(ColumnKeys.known(Columns.ofListedSums().stream()))
          .and(
              integer("nodes", "The nodes that it holds."),
              integer("seconds", "Its run time, without `suspended_seconds`."),
              integer("suspended_seconds", "For how long it was suspended."),
              word(
                  "data",
                  Evidence.values(),
                  "What its figures rest on: a summary, one with gaps, Slurm's own counts, or"
                      + " nothing."),
              number("memory_percent", "Peak use of its memory.").optional(),
              number("gpu_memory_percent", "Peak use of its GPUs' memory.").optional(),
              key(
                  "energy_basis",
                  Schema.words(Stream.of(Basis.values()).map(Basis::words)),
                  "What `energy_kwh` rests on."),
              list(
                  "guessed_ratings",
                  Schema.object(
                      text("type", "The Gres type."),
                      number("least_w", "The lowest rating that it may have, in watts."),
                      number("most_w", "The highest, in watts.")),
                  "The GPU types in the estimate that do not tell PCIe from SXM."));

  static final Schema BRIEF =
      FIGURES.described("One attempt of a job. What is unknown is left out.").named("Job");

  static final Property PHASES =
      list(
          "phases",
          Schema.object(
                  text("name", "As it was tagged. The second use of a name is `NAME#2`."),
                  number("start", "In seconds since 1970."),
                  number(
                      "stop",
                      "In seconds since 1970. A phase that is never stopped lasts as long as the"
                          + " job."))
              .named("Phase"),
          "The phases that the job has tagged.");

  static final Schema WHOLE =
      FIGURES
          .and(ColumnKeys.named("node_list"))
          .and(
              key("summary", SummarySchema.SUMMARY, "Its JS1 summary, stored or just measured.")
                  .optional(),
              text("ended", "Why it ended, unless it ended well.").optional(),
              text("idle", "A sentence on the idle GPUs of a running job.").optional(),
              list("earlier_attempts", BRIEF, "Oldest first."),
              key("sections", SectionSchemas.SECTIONS, "The further tables for which it has data."),
              list(
                  "notes",
                  Schema.object(
                          text("rule", "The name of the rule."),
                          word("severity", Severity.values(), "How much it matters."),
                          text("message", "For people."),
                          sentences(
                              "paste",
                              "Lines to put into the job's script or its tool's configuration."))
                      .named("Note"),
                  "What the report says of it."),
              PHASES,
              CommonKeys.CAVEAT,
              CommonKeys.MEASURING)
          .named("JobDetail");

  static final Schema PURGED =
      IDENTITY
          .and(
              ColumnKeys.known(
                  Columns.ofUsage(true, "").stream()
                      .filter(column -> !column.name().matches("jobs|rates|wait_.*"))))
          .and(
              truth("purged", "Always true."),
              text("waste", "The main cause of its waste, such as `low_cpu`.").optional(),
              CommonKeys.CAVEAT)
          .described("A job that Slurm has purged, as far as the usage index knows it.")
          .named("PurgedJob");

  static final Schema PLOT_KEY =
      Schema.words(
          Stream.concat(
              Stream.of(Resource.values()).map(Resource::key),
              Stream.of("power", "files", "metadata", "network")));

  static final Schema PLOT =
      Schema.object(
              key("key", PLOT_KEY, "Which plot it is."),
              text("title", "For people."),
              text("unit", "Of the values: `cores`, `bytes`, `%`, `W`, `bytes/s` or `per second`."),
              number("start", "The time of the first value, in seconds since 1970."),
              number("step", "The seconds from one value to the next."),
              number("limit", "What the job has, in the same unit.").optional(),
              list(
                  "lines",
                  Schema.object(
                      text("name", "The node, the GPU or the channel."),
                      key(
                          "kind",
                          Schema.words(Stream.of("mean", "peak", "envelope", "node")),
                          "`envelope` is the peak of all lines. `node` is the whole node's, while"
                              + " it was shared."),
                      list("values", Schema.NUMBER.orNull(), "Null is a gap.")),
                  "Past eight nodes or GPUs, their mean, lowest and highest."))
          .named("Plot");

  private JobSchemas() {}
}
