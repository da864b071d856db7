package jobstats.cli.report;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import jobstats.insight.usage.Efficiency;
import jobstats.insight.usage.Share;

/** The meters, and what they rest on if that is less than a complete summary. */
final class OverallSection {
  private OverallSection() {}

  static void write(Page page, Subject subject) {
    meters(page, List.of(subject));
    String caveat =
        switch (subject.evidence()) {
          case COMPLETE -> "";
          case INCOMPLETE ->
              "The data is incomplete: it lacks some of the job's nodes or GPUs, or its end. The"
                  + " job may have used more than is shown.";
          case SLURM ->
              "These figures are Slurm's own CPU time and MaxRSS, as the job has no summary. "
                  + subject.whyNoSummary();
          case NONE ->
              "The job has no summary, and Slurm has no CPU time or MaxRSS for it. "
                  + subject.whyNoSummary();
        };
    if (!caveat.isEmpty()) {
      page.line("");
      page.paragraph("  ", caveat, Ink.FAIR);
    }
  }

  /** Over several jobs, each counts by what it held, and for how long. */
  static void meters(Page page, List<Subject> subjects) {
    List<Efficiency> all = subjects.stream().map(Subject::efficiency).toList();
    page.heading("Overall Utilization");
    Meter.write(
        page,
        "CPU utilization",
        all.stream().flatMap(one -> one.cpu().stream()).reduce(Share::plus),
        Ink::ofCpu);
    Meter.write(page, "CPU memory usage", overTime(all, Efficiency::memory), _ -> Ink.PLAIN);
    if (subjects.stream().anyMatch(Subject::usesGpu)) {
      Meter.write(page, "GPU utilization", overTime(all, Efficiency::gpu), Ink::ofGpu);
      Meter.write(page, "GPU memory usage", overTime(all, Efficiency::gpuMemory), _ -> Ink.PLAIN);
    }
  }

  private static Optional<Share> overTime(
      List<Efficiency> all, Function<Efficiency, Optional<Share>> which) {
    return all.stream()
        .flatMap(
            one -> {
              long weight = all.size() == 1 ? 1 : Math.max(1, one.details().job().seconds());
              return which
                  .apply(one)
                  .map(share -> new Share(share.used() * weight, share.available() * weight))
                  .stream();
            })
        .reduce(Share::plus);
  }
}
