package jobstats.insight.advice;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jobstats.core.text.Figures;
import jobstats.insight.script.BatchScript;
import jobstats.insight.script.Change;
import jobstats.insight.script.GpuAsk;
import jobstats.insight.script.Option;
import jobstats.insight.script.Request;

/** Puts the step from one size to another into the options that the job itself uses. */
final class Wording {
  private static final double MEBIBYTE = 1 << 20;

  private final Request request;
  private final ResourceRequest before;
  private final List<Change> changes = new ArrayList<>();
  private ResourceRequest after;

  /** {@code mostBytes} is all that a node has for the job, which no rounding may pass. */
  Wording(Request request, ResourceRequest before, ResourceRequest wanted, double mostBytes) {
    this.request = request;
    this.before = before;
    this.after = wanted;
    if (!after.partition().equals(before.partition())) {
      set(Option.PARTITION, after.partition());
    }
    if (!after.hasLayoutOf(before)) {
      layout();
    }
    if (after.gpus() != before.gpus()
        || after.tasks() != before.tasks()
        || !after.gpuType().equals(before.gpuType())) {
      gpus();
    }
    memory(mostBytes);
    if (after.seconds() != before.seconds()) {
      set(Option.TIME, Figures.duration(after.seconds()));
      Optional<Duration> least = request.value(Option.TIME_MIN).flatMap(BatchScript::timeLimit);
      if (least.orElse(Duration.ZERO).toSeconds() > after.seconds()) {
        set(Option.TIME_MIN, Figures.duration(after.seconds()));
      }
    }
  }

  List<Change> changes() {
    return List.copyOf(changes);
  }

  /** What the changes really ask for, with their rounding. */
  ResourceRequest after() {
    return after;
  }

  private void layout() {
    if (request.takesWholeNodes() && leavesWholeNodes()) {
      changes.add(new Change(Option.EXCLUSIVE, Optional.empty()));
    }
    if (after.nodes() != before.nodes()) {
      set(Option.NODES, after.nodes());
    }
    if (request.has(Option.NTASKS_PER_NODE)) {
      set(Option.NTASKS_PER_NODE, Math.ceilDiv(after.tasks(), after.nodes()));
    }
    if (request.has(Option.NTASKS) || (!request.whole() && after.cpus() != before.cpus())) {
      set(Option.NTASKS, after.tasks());
    }
    int unchanged =
        request.whole()
            ? ResourceRequest.cpus(request, after.tasks(), after.gpus())
            : before.cpus();
    if (request.has(Option.CPUS_PER_GPU)) {
      set(Option.CPUS_PER_GPU, after.cpus() / Math.max(1, after.gpus()));
    } else if ((!request.takesWholeNodes() || leavesWholeNodes()) && unchanged != after.cpus()) {
      set(Option.CPUS_PER_TASK, after.cpus() / after.tasks());
    }
  }

  private boolean leavesWholeNodes() {
    return after.cpusPerNode() < before.cpusPerNode() || after.gpusPerNode() < before.gpusPerNode();
  }

  private void gpus() {
    boolean asked = false;
    for (Option option : Request.GPUS) {
      int count =
          option == Option.GPUS
              ? after.gpus()
              : option == Option.GPUS_PER_TASK ? after.gpus() / after.tasks() : after.gpusPerNode();
      Optional<GpuAsk> ask = request.gpus(option);
      asked |= ask.isPresent();
      ask.filter(old -> old.count() != count || !type(old.type()).equals(old.type()))
          .ifPresent(old -> set(option, old.with(type(old.type()), count)));
    }
    if (!asked
        && (after.gpusPerNode() != before.gpusPerNode()
            || !after.gpuType().equals(before.gpuType()))) {
      String others = request.value(Option.GRES).map(gres -> "," + gres).orElse("");
      set(
          Option.GRES,
          new GpuAsk("gpu:", "", 0, others).with(after.gpuType(), after.gpusPerNode()));
    }
  }

  private String type(String asked) {
    return after.gpuType().equals(before.gpuType()) ? asked : after.gpuType();
  }

  /** A job that names no memory gets the partition's, which is mostly by the core. */
  private void memory(double mostBytes) {
    Option option = request.memoryOption();
    double units =
        option == Option.MEM_PER_CPU
            ? cores()
            : option == Option.MEM_PER_GPU ? Math.max(1, after.gpus() / after.nodes()) : 1;
    boolean moved = !after.hasLayoutOf(before) && !request.hasMemoryPerNode();
    boolean kept =
        request.memory().isPresent()
            && Math.abs(request.memory().getAsDouble() * units - after.bytes()) < MEBIBYTE;
    if (after.bytes() == 0 || kept || (after.bytes() == before.bytes() && !moved)) {
      return;
    }
    double exact = after.bytes() / units / MEBIBYTE;
    long step = exact % 1024 == 0 || exact > 10_240 ? 1024 : exact > 100 && units > 1 ? 100 : 1;
    long mebibytes =
        Math.min(
            (long) Math.ceil(exact / (double) step - 1e-9) * step,
            (long) (mostBytes / units / MEBIBYTE));
    set(option, mebibytes % 1024 == 0 ? mebibytes / 1024 + "G" : mebibytes + "M");
    after = after.withLimits((double) mebibytes * MEBIBYTE * units, after.seconds());
  }

  /** Those of a node that Slurm counts memory by, which can be more threads than were asked for. */
  private double cores() {
    boolean same = after.cpus() == before.cpus() && after.nodes() == before.nodes();
    return same && before.bytes() > 0 && request.memory().isPresent()
        ? before.bytes() / request.memory().getAsDouble()
        : (double) after.cpus() / after.nodes();
  }

  private void set(Option option, Object value) {
    if (!request.value(option).equals(Optional.of(value.toString()))) {
      changes.add(new Change(option, Optional.of(value.toString())));
    }
  }
}
