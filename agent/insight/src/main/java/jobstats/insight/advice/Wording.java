package jobstats.insight.advice;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jobstats.core.job.SlurmAmount;
import jobstats.core.text.Figures;
import jobstats.insight.script.BatchScript;
import jobstats.insight.script.Change;
import jobstats.insight.script.GpuAsk;
import jobstats.insight.script.Option;
import jobstats.insight.script.Request;

/** Puts the step from one size to another into the options that the job itself uses. */
final class Wording {
  private static final double MEBIBYTE = SlurmAmount.MEBIBYTE;

  private final Request request;
  private final ResourceRequest before;
  private final ResourceRequest after;
  private final List<Change> changes = new ArrayList<>();

  /**
   * Words the partition and the layout. Both sizes are in the CPUs that options count.
   *
   * @param whole whether the job goes on taking whole nodes
   */
  Wording(Request request, ResourceRequest before, ResourceRequest after, boolean whole) {
    this.request = request;
    this.before = before;
    this.after = after;
    if (!after.partition().equals(before.partition())) {
      set(Option.PARTITION, after.partition());
    }
    if (!after.hasLayoutOf(before)) {
      if (request.takesWholeNodes() && !whole) {
        changes.add(new Change(Option.EXCLUSIVE, Optional.empty()));
      }
      tasks();
      if (!whole) {
        cores();
      }
    }
    if (!after.hasLayoutOf(before) || !after.gpuType().equals(before.gpuType())) {
      gpus(whole);
    }
  }

  List<Change> changes() {
    return List.copyOf(changes);
  }

  Request revised() {
    return request.with(changes);
  }

  /** Words the cores again, although they stay, for a job that only got them for its memory. */
  void cores() {
    int unchanged =
        request.whole()
            ? ResourceRequest.cpus(request, after.tasks(), after.gpus())
            : before.cpus();
    if (request.has(Option.CPUS_PER_GPU)) {
      set(Option.CPUS_PER_GPU, after.cpus() / Math.max(1, after.gpus()));
    } else if (unchanged != after.cpus() || request.takesWholeNodes()) {
      set(Option.CPUS_PER_TASK, after.cpus() / after.tasks());
    }
    // Beside a number of cores, sbatch takes --gpus-per-task only with a number of tasks.
    if (request.has(Option.GPUS_PER_TASK) && !request.has(Option.NTASKS_PER_NODE)) {
      set(Option.NTASKS, after.tasks());
    }
  }

  /**
   * Asks for {@code bytes} on a node that has so many of the CPUs or GPUs that the job's option
   * counts by. Returns the option's value, in bytes, which no rounding takes past {@code mostEach}.
   */
  double memory(double bytes, double units, double mostEach) {
    double exact = bytes / units / MEBIBYTE;
    long step = exact % 1024 == 0 || exact > 10_240 ? 1024 : exact > 100 && units > 1 ? 100 : 1;
    long mebibytes =
        Math.min(
            (long) Math.ceil(exact / (double) step - 1e-9) * step, (long) (mostEach / MEBIBYTE));
    if (request.memory().orElse(0) != (double) mebibytes * MEBIBYTE) {
      set(request.memoryOption(), mebibytes % 1024 == 0 ? mebibytes / 1024 + "G" : mebibytes + "M");
    }
    return (double) mebibytes * MEBIBYTE;
  }

  void time(long seconds) {
    set(Option.TIME, Figures.duration(seconds));
    Optional<Duration> least = request.value(Option.TIME_MIN).flatMap(BatchScript::timeLimit);
    if (least.orElse(Duration.ZERO).toSeconds() > seconds) {
      set(Option.TIME_MIN, Figures.duration(seconds));
    }
  }

  private void tasks() {
    if (after.nodes() != before.nodes() || (request.whole() && named().nodes() != after.nodes())) {
      set(Option.NODES, after.nodes());
    }
    if (request.has(Option.NTASKS_PER_NODE)) {
      set(Option.NTASKS_PER_NODE, Math.ceilDiv(after.tasks(), after.nodes()));
    }
    if (request.has(Option.NTASKS)
        || (request.whole() ? named().tasks() != after.tasks() : after.cpus() != before.cpus())) {
      set(Option.NTASKS, after.tasks());
    }
  }

  private ResourceRequest named() {
    return after.namedBy(revised());
  }

  /** Whole nodes come with all their GPUs, so there the options only have to fit. */
  private void gpus(boolean whole) {
    boolean asked = false;
    for (Option option : Request.GPUS) {
      int most =
          option == Option.GPUS
              ? after.gpus()
              : option == Option.GPUS_PER_TASK ? after.gpus() / after.tasks() : after.gpusPerNode();
      Optional<GpuAsk> ask = request.gpus(option);
      asked |= ask.isPresent();
      int count = whole ? Math.min(most, ask.map(GpuAsk::count).orElse(0)) : most;
      ask.filter(old -> old.count() != count || !type(old.type()).equals(old.type()))
          .ifPresent(old -> set(option, old.with(type(old.type()), count)));
    }
    boolean differs =
        after.gpusPerNode() != before.gpusPerNode() || !after.gpuType().equals(before.gpuType());
    if (!asked && !whole && after.gpus() > 0 && (differs || request.whole())) {
      String others =
          request
              .value(Option.GRES)
              .filter(gres -> !gres.equalsIgnoreCase("none"))
              .map(gres -> "," + gres)
              .orElse("");
      set(
          Option.GRES,
          new GpuAsk("gpu:", "", 0, others).with(after.gpuType(), after.gpusPerNode()));
    }
  }

  private String type(String asked) {
    return after.gpuType().equals(before.gpuType()) ? asked : after.gpuType();
  }

  private void set(Option option, Object value) {
    if (!revised().value(option).equals(Optional.of(value.toString()))) {
      changes.add(new Change(option, Optional.of(value.toString())));
    }
  }
}
