package jobstats.web.api;

import static jobstats.web.api.Property.integer;
import static jobstats.web.api.Property.key;
import static jobstats.web.api.Property.list;
import static jobstats.web.api.Property.map;
import static jobstats.web.api.Property.number;
import static jobstats.web.api.Property.sentences;
import static jobstats.web.api.Property.text;
import static jobstats.web.api.Property.truth;
import static jobstats.web.api.Property.word;

import java.util.stream.Stream;
import jobstats.insight.diagnosis.FaultSource;

/** The further tables of one job. */
final class SectionSchemas {
  private static final Schema GPU =
      Schema.object(
          text("node", "The node."),
          text("gpu", "The GPU's number, or `0.3` for slice 3 of card 0."));

  private static final Schema STEPS =
      section(
              Schema.object(
                  text(
                      "step",
                      "Such as `batch` or `0`. The row `others` sums up the steps that are not"
                          + " listed."),
                  text("name", "The step's name, as its owner wrote it.").orNull(),
                  integer("steps", "The steps in this row."),
                  integer("run_seconds", "Their run time."),
                  integer("cpu_seconds", "Their CPU time.").orNull(),
                  integer("peak_memory_bytes", "Slurm's count of the peak of memory.").orNull(),
                  integer("read_bytes", "Slurm's count of what was read.").orNull(),
                  integer("written_bytes", "Slurm's count of what was written.").orNull(),
                  text("exit", "How it ended, for people.").orNull(),
                  text("state", "Slurm's state.").orNull(),
                  integer("exit_code", "Its exit code.").orNull(),
                  integer("signal", "The signal that ended it.").orNull(),
                  truth("failed", "Whether it failed.").orNull()))
          .and(
              integer("steps", "The job's numbered steps."),
              integer("failed_steps", "Those that failed."));

  private static final Schema PROGRAMS =
      section(
              Schema.object(
                  text("program", "A process's name, which a user chose."),
                  integer("cpu_seconds", "Its CPU time."),
                  number("cpu_utilization", "That in percent of all the job's cores.").orNull()))
          .and(
              number("running_threads", "The mean number of threads that ran or waited for a core.")
                  .orNull());

  private static final Schema IO =
      section(
              Schema.object(
                  text(
                      "source",
                      "`processes` for Slurm's count, or a channel such as `lustre` or"
                          + " `infiniband`."),
                  integer("read_bytes", "Read, or received."),
                  integer("written_bytes", "Written, or sent."),
                  integer("bytes_per_second", "Both together, over the time that was counted.")
                      .orNull(),
                  integer("metadata_operations", "Opens, closes, listings and the like.").orNull()))
          .and(
              number(
                      "alone_percent",
                      "The part of its time in which it had its nodes alone. Channels count only"
                          + " then.")
                  .orNull());

  private static final Schema MEMORY =
      section(
          Schema.object(
              text("node", "The node."),
              integer("used_bytes", "The peak of RSS plus shared memory.").orNull(),
              integer("resident_bytes", "The peak of all that it needed in memory at once."),
              integer("huge_page_bytes", "The peak of huge pages.").orNull(),
              integer("swap_bytes", "The peak of swap.").orNull()));

  private static final Schema FAULTS =
      section(
          GPU.and(
              list("xids", Schema.INTEGER, "NVIDIA's XID codes."),
              integer("ecc_errors", "Uncorrected ECC errors."),
              integer("remapped_rows", "Rows of memory that were remapped."),
              word("points_at", FaultSource.values(), "The likely cause.")));

  private static final Schema DETAIL =
      section(
          GPU.and(
              map(
                  "metrics",
                  Schema.NUMBER,
                  "Those of `prometheus.gpu_metrics`, in the units of their series.")));

  static final Schema SECTIONS =
      Schema.object(
              Stream.of(
                      key("steps", STEPS, "Its steps, by Slurm's counts."),
                      key("programs", PROGRAMS, "What ran."),
                      key("io", IO, "File systems, disks and networks."),
                      key("other_memory", MEMORY, "The memory that `memory_percent` leaves out."),
                      key("gpu_faults", FAULTS, "Its GPUs' faults while it held them."),
                      key("gpu_detail", DETAIL, "Further metrics of its GPUs."))
                  .map(Property::optional))
          .named("Sections");

  private SectionSchemas() {}

  private static Schema section(Schema row) {
    return Schema.object(
        text("title", "For people."),
        truth("notable", "Whether it has something to say, so that the page shows it unfolded."),
        list("rows", row, "All its rows. What is unknown is null."),
        sentences("remarks", "Sentences to stand under it."));
  }
}
