package jobstats.web.api;

import static jobstats.web.api.Property.key;
import static jobstats.web.api.Property.list;
import static jobstats.web.api.Property.map;
import static jobstats.web.api.Property.number;
import static jobstats.web.api.Property.truth;

import java.util.stream.Stream;

/** A job's JS1 summary. Other tools write these too, with keys and nulls of their own. */
final class SummarySchema {
  private static final Schema FIGURE = Schema.NUMBER.orNull();

  private static final Schema NODE =
      sparse(
              number("total_memory", "The job's limit, in bytes."),
              number("used_memory", "The peak of RSS plus shared memory, in bytes."),
              number("total_time", "CPU time, in seconds."),
              number("cpus", "The job's cores."),
              map("gpu_total_memory", FIGURE, "Each GPU's memory, in bytes."),
              map("gpu_used_memory", FIGURE, "Each GPU's peak of used memory, in bytes."),
              map("gpu_utilization", FIGURE, "Each GPU's mean load, in percent."))
          .withOtherKeys(Schema.ANY.described("A metric of `prometheus.gpu_metrics`, by GPU."));

  private static final Schema WHY =
      sparse(
          number("sm", "The GPUs' SM activity, in percent."),
          number("tensor", "The GPUs' tensor activity, in percent."),
          number("throttled", "The percent of the run time in which the GPUs were throttled."),
          number(
              "cpu_wait", "The percent of the run time in which its worst node waited for a core."),
          number("memory_wait", "The same, for memory."),
          number("io_wait", "The same, for I/O."),
          number("oom_kills", "The processes that were killed for lack of memory."));

  private static final Schema ENERGY =
      sparse(
          number("cpu", "The processors' measured joules, before PUE."),
          number("dram", "The memory's measured joules, before PUE."),
          number("gpu", "The GPUs' measured joules, before PUE."),
          number("cpu_est", "In place of `cpu`, if that is wholly or partly estimated."),
          number("dram_est", "In place of `dram`, if that is wholly or partly estimated."),
          number("gpu_est", "In place of `gpu`, if that is wholly or partly estimated."),
          number("pue", "The site's PUE at the time; absent if it is 1."),
          number("run_s", "The run time that estimates are for, if the job was suspended."),
          list("shape", Schema.NUMBER, "The power in equal steps, from 0 to 99."),
          map("gpu_w", Schema.NUMBER.map(), "Each measured GPU's mean watts, by node."));

  static final Schema SUMMARY =
      sparse(
              number("total_time", "The end less the start, in seconds."),
              number("suspended", "The seconds of those in which it was suspended."),
              key(
                  "gpus",
                  Schema.of("number", "boolean"),
                  "Its GPUs. Some other writers store only whether it had any."),
              map("nodes", NODE, "What it used of each node."),
              list(
                  "seen_time",
                  Schema.NUMBER,
                  "For each node in the order of their names, the seconds in which CPU time was"
                      + " counted."),
              truth(
                  "incomplete", "True if it lacks a node, a GPU or a long stretch of one's time."),
              key(
                  "seen",
                  sparse(number("cpu", "Of the nodes."), number("gpu", "Of the GPUs.")),
                  "The share of the run time that has samples, from 0 to 1."),
              key(
                  "idle_after",
                  sparse(number("cpu", "For the cores."), number("gpu", "For the GPUs.")),
                  "The second from its start after which it stood still."),
              key(
                  "gpu_tail",
                  sparse(
                      number("load", "In percent."), number("after", "In seconds from its start.")),
                  "From `after` on, no GPU was over `load`."),
              key("why", WHY, "What limited it."),
              map(
                  "ran",
                  Schema.NUMBER,
                  "The cores that each of its busiest programs kept busy. Users choose these"
                      + " names."),
              number("threads", "The mean number of threads that ran or waited for a core."),
              number(
                  "alone",
                  "The share of its nodes' time in which it was their only job, from 0 to 1."),
              map(
                  "io",
                  Schema.NUMBER.list(),
                  "By channel: the bytes read, the bytes written and any metadata operations in"
                      + " that time."),
              map(
                  "other_memory",
                  sparse(
                      number("resident", "All that it needed in memory at once."),
                      number("huge_pages", "Huge pages."),
                      number("swap", "Swap.")),
                  "Peaks in bytes, by node."),
              map(
                  "gpu_stopped",
                  Schema.NUMBER.map(),
                  "By node and GPU, the second after which that GPU stood still while others"
                      + " worked."),
              map(
                  "gpu_faults",
                  sparse(
                          list("xid", Schema.INTEGER, "XID codes."),
                          number("ecc", "Uncorrected ECC errors."),
                          number("remapped", "Remapped rows."))
                      .map(),
                  "By node and GPU."),
              key("energy", ENERGY, "Its energy, if the site has an `energy` section."))
          .named("Summary");

  private SummarySchema() {}

  private static Schema sparse(Property... keys) {
    return Schema.object(Stream.of(keys).map(Property::orNull).map(Property::optional));
  }
}
