package jobstats.insight.advice;

import java.util.DoubleSummaryStatistics;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import jobstats.core.text.Figures;
import jobstats.insight.diagnosis.Aspect;
import jobstats.insight.workload.Launcher;

/** Leaves out the advice that a tool's lines cannot give safely, and says why. */
final class ToolAdviser {
  private final Launcher launcher;
  private final AdvisedJob job;
  private final Function<Set<Aspect>, Advice> adviser;
  private final Set<Aspect> aspects;
  private final Map<Aspect, String> remarks = new EnumMap<>(Aspect.class);
  private Advice advice;

  ToolAdviser(
      Launcher launcher,
      AdvisedJob job,
      Set<Aspect> aspects,
      Function<Set<Aspect>, Advice> adviser) {
    this.launcher = launcher;
    this.job = job;
    this.adviser = adviser;
    this.aspects = new HashSet<>(aspects);
    this.advice = adviser.apply(aspects);
  }

  Advice advice() {
    leaveOut(aspect -> whyNotSettable(aspect).map(reason -> declined(aspect, reason)));
    if (launcher == Launcher.NEXTFLOW || launcher == Launcher.SNAKEMAKE) {
      leaveOut(this::whyNotUniform);
    }
    job.history()
        .namesake()
        .ifPresent(
            other ->
                leaveOut(
                    aspect ->
                        Optional.of(
                            declined(
                                    aspect,
                                    "Nextflow may apply this process's selector to "
                                        + other
                                        + " too")
                                + " Set that in the process's own definition.")));
    return advice.withRemarks(remarks);
  }

  /** Advises anew without the aspects that have a remark. It is shown if a change is lost. */
  private void leaveOut(Function<Aspect, Optional<String>> remark) {
    Set<Aspect> barred = new HashSet<>();
    for (Aspect aspect : aspects) {
      remark
          .apply(aspect)
          .ifPresent(
              words -> {
                barred.add(aspect);
                int direction = advice.direction(aspect);
                if (aspect == Aspect.MORE_CORES
                    ? direction > 0
                    : aspect.isOfLayout() ? direction < 0 : direction != 0) {
                  remarks.put(aspect, words);
                }
              });
    }
    if (aspects.removeAll(barred)) {
      advice = adviser.apply(aspects);
    }
  }

  private Optional<String> whyNotSettable(Aspect aspect) {
    boolean ofCores = aspect == Aspect.CORES || aspect == Aspect.MORE_CORES;
    if (!aspect.isOfLayout()) {
      return Optional.empty();
    }
    if (launcher == Launcher.DASK) {
      return Optional.of("a Dask worker's layout is also its number of processes and threads");
    }
    if (job.current().nodes() > 1 || job.current().tasks() > 1 || job.request().takesWholeNodes()) {
      return Optional.of(
          "the job has several tasks or whole nodes, which its tool asks for in more than one way");
    }
    if (launcher == Launcher.SUBMITIT && (ofCores || aspect == Aspect.GPUS)) {
      return Optional.of("only the job's script tells how many tasks share them")
          .filter(_ -> !job.request().whole());
    }
    return Optional.of("its tool asks for them in more than one way").filter(_ -> !ofCores);
  }

  /** New cores come with a line for memory, so they stay where that has to. */
  private Optional<String> whyNotUniform(Aspect aspect) {
    boolean stays =
        aspect == Aspect.TIME
            ? raisesSome(ResourceRequest::seconds, run -> run.secondsLacked() > 0)
            : raisesSome(ResourceRequest::bytes, run -> run.bytesLacked() > 0)
                || (aspect == Aspect.CORES && raisesSome(ResourceRequest::cpus, _ -> false));
    return Optional.of(
            "No line is given for %s, as its tasks asked for different amounts and none had too little. One value for all would raise the small ones."
                .formatted(
                    aspect == Aspect.TIME ? "time" : aspect == Aspect.MEMORY ? "memory" : "cores"))
        .filter(_ -> stays);
  }

  private boolean raisesSome(ToDoubleFunction<ResourceRequest> amount, Predicate<PastRun> lacked) {
    DoubleSummaryStatistics asked =
        job.history().runs().stream()
            .map(PastRun::asked)
            .mapToDouble(amount)
            .filter(one -> one > 0)
            .summaryStatistics();
    return asked.getMin() < asked.getMax()
        && asked.getMin() < amount.applyAsDouble(advice.advised())
        && job.history().runs().stream().noneMatch(lacked);
  }

  private String declined(Aspect aspect, String reason) {
    ResourceRequest size = advice.advised();
    return switch (aspect) {
      case MEMORY -> Advice.declined("memory", reason, Figures.size(size.bytes()) + " per node");
      case TIME -> Advice.declined("time", reason, Figures.duration(size.seconds()));
      case NODES -> Advice.declined("nodes", reason, Figures.count(size.nodes(), "node"));
      case GPUS -> Advice.declined("GPUs", reason, Figures.count(size.gpus(), "GPU"));
      case GPU_TYPE -> Advice.declined("GPUs", reason, size.gpuType());
      case CORES, MORE_CORES ->
          Advice.declined("cores", reason, Figures.count(size.cpus(), "core"));
    };
  }
}
